//! What to tell an artist about a name or a call that the compiler does not know.

use mote_kernel::library;
use mote_kernel::source::{Origin, Token, spell};

use crate::declarations::declarations;
use crate::unit::TranslationUnit;

/// The intrinsics, in groups that share their parameters.
const INTRINSICS: [(&str, &str); 12] = [
    (
        "x",
        "abs acos all any asfloat asin asint asuint atan ceil cos cosh countbits degrees exp exp2 floor frac isinf \
         isnan length log log10 log2 normalize radians rcp round rsqrt saturate sign sin sinh sqrt tan tanh trunc",
    ),
    ("x, y", "distance dot fmod max min mul pow"),
    ("y, x", "atan2"),
    ("float3 x, float3 y", "cross"),
    ("matrix", "determinant transpose"),
    ("x, low, high", "clamp"),
    ("from, to, t", "lerp"),
    ("edge, x", "step"),
    ("low, high, x", "smoothstep"),
    ("incident, normal", "reflect"),
    ("incident, normal, ratio", "refract"),
    ("place, value, out old", "InterlockedAdd InterlockedExchange InterlockedMax InterlockedMin"),
];

/// Why `name`, which is used at `origin`, is unknown or does not take its arguments.
pub(crate) fn about(name: &str, unit: &TranslationUnit, origin: Origin) -> Option<String> {
    let first = unit.tokens.iter().find(|token| token.is(name))?;
    if unit.functions.get(name).is_some_and(|&at| at != origin)
        && first.origin == origin
        && declarations(&unit.tokens).iter().any(|it| it.is_named(name))
    {
        return Some(format!("`{name}` is defined further down: move it above its first use"));
    } else if let Some(own) = in_hlsl(name) {
        return Some(format!("unknown name `{name}`: HLSL has `{own}`"));
    }
    let signatures = signatures(name, unit);
    let is_call = unit.tokens.windows(2).any(|pair| pair[0].is(name) && pair[1].is("("));
    let unknown = if is_call { "there is no function" } else { "unknown name" };
    if is_call && !signatures.is_empty() {
        Some(format!("these arguments do not fit `{}`", signatures.join("` or `")))
    } else if let Some(near) = nearest(name, unit) {
        Some(format!("{unknown} `{name}`; did you mean `{near}`?"))
    } else {
        let is_macro = name.len() > 2 && !name.contains(char::is_lowercase) && unit.entry.is_some();
        let hint = "if its host program defined it, give it in the full kernel's `defines`";
        is_macro.then(|| format!("{unknown} `{name}`: {hint}"))
    }
}

fn in_hlsl(name: &str) -> Option<&'static str> {
    Some(match name {
        "vec2" | "vec2f" => "float2",
        "vec3" | "vec3f" => "float3",
        "vec4" | "vec4f" => "float4",
        "mat3" | "mat3x3f" => "float3x3",
        "mat4" | "mat4x4f" => "float4x4",
        "mix" => "lerp",
        "fract" => "frac",
        "mod" => "fmod",
        "inversesqrt" | "inverseSqrt" => "rsqrt",
        _ => return None,
    })
}

fn signatures(name: &str, unit: &TranslationUnit) -> Vec<String> {
    let all = declarations(&unit.tokens);
    let own = all.iter().filter(|it| it.is_definition() && it.is_named(name)).map(|function| {
        let parameter = |tokens: &[Token]| {
            let shown: Vec<Token> = tokens.iter().filter(|it| !it.is("const")).cloned().collect();
            spell(&shown).replace('\n', " ").trim_end_matches('_').to_owned()
        };
        function.parameters().into_iter().map(parameter).collect::<Vec<_>>().join(", ")
    });
    let intrinsic = INTRINSICS.iter().filter(|(_, all)| all.split(' ').any(|it| it == name));
    let lists = own.chain(intrinsic.map(|(parameters, _)| (*parameters).to_owned()));
    lists.map(|parameters| format!("{name}({parameters})")).collect()
}

/// The known name that is the fewest typing mistakes away, if one is close.
fn nearest<'a>(name: &str, unit: &'a TranslationUnit) -> Option<&'a str> {
    let declared = unit.tokens.windows(2).filter(|pair| pair[0].is_name() && pair[1].is_name());
    let intrinsics = INTRINSICS.iter().flat_map(|(_, all)| all.split(' '));
    let helpers = library::helpers().iter().map(|helper| helper.name);
    let known = declared.map(|pair| &*pair[1].text).chain(intrinsics).chain(helpers);
    let scored = known.filter(|it| *it != name).map(|it| (edit_distance(name, it), it));
    scored.min().filter(|(distance, _)| *distance <= (name.len() + 1) / 5).map(|(_, it)| it)
}

/// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
fn edit_distance(first: &str, second: &str) -> usize {
    let [a, b] = [first, second].map(|it| it.to_ascii_lowercase().into_bytes());
    let mut rows = vec![(0..=b.len()).collect::<Vec<_>>()];
    for i in 0..a.len() {
        let mut row = vec![i + 1];
        for j in 0..b.len() {
            let changed = rows[i][j] + usize::from(a[i] != b[j]);
            let mut best = changed.min(rows[i][j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j] {
                best = best.min(rows[i - 1][j - 1] + 1);
            }
            row.push(best);
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
}
