//! Where formatting puts each comment. round_trip.rs shows that it loses none.

use std::path::Path;

use mote_effect::Document;

fn formatted(text: &str) -> String {
    Document::parse(Path::new("a.ron"), text.to_owned()).unwrap().formatted()
}

#[test]
fn a_formatted_file_keeps_every_kind_of_comment_where_it_is() {
    let text = r#"// A header.

/* A block,
   of two lines. */
Effect( // Opens the effect.
    // The format.
    version: 1,
    seed: 0, // At its default.
    colliders: [/* none yet */],
    emitters: [
        // The first.
        Emitter(
            name: "http://no /* comment",
            emission: [/* early */ Burst(count: 3, repeat: Times(/* n */ 4)), Continuous() /* late */],
            lifetime: (2 /* min */, 2),
            speed: /* m/s */ 12, // Fast, for a reason
                                 // that takes two lines.
            forces: [
                Gravity(),
                // Drag(rate: 2),
            ],

            // A section.
            kernels: [
                Kernel(
                    file: "a.wgsl",
                    values: {
                        "say \"hi\"": 2, // A key with escapes.
                    },
                ),
            ],
            look: Look(color: (/* r */ 4, 1, 0, 1)),
        ), // Closes the first.
    ],
)
// The end.
"#;
    let text = text.replace("count: 3, ", "");
    assert_eq!(formatted(&text), text);
}

#[test]
fn comments_follow_their_fields_into_the_saved_order_and_form() {
    let typed = r#"#![enable(implicit_some)]
(emitters: [(
  speed: 2, // speed
  // start
  start: 1
  // duration
  , duration: Some( // some
     3 /* three */ ),
  look: (size: 2, // size
     blend: Alpha( /* alpha */ )),
)], version: 1) // last"#;
    let saved = "\
Effect(
    version: 1,
    emitters: [
        Emitter(
            // start
            start: 1,
            // duration
            // some
            duration: 3, /* three */
            speed: 2, // speed
            look: Look(
                size: 2, // size
                blend: Alpha(/* alpha */),
            ),
        ),
    ],
) // last
";
    assert_eq!(formatted(typed), saved);
}
