//! Names as words, so that `g_fDeltaTime`, `_DeltaTime` and `delta_time` read alike.

/// First words that tell a name's scope or type, and nothing of its meaning.
const PREFIXES: [&str; 10] = ["g", "m", "u", "f", "i", "n", "v", "c", "cs", "unity"];

/// The names that can only mean the length of a step.
pub(crate) const STEP: &str = "dt dtime deltatime delta timestep timedelta deltat frametime fixeddeltatime deltaseconds framedelta steptime";

/// The words of a name, in lower case.
pub(crate) fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words = vec![String::new()];
    for (index, &letter) in letters.iter().enumerate() {
        let before = letters[index.saturating_sub(1)];
        let ends_capitals = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let starts_word = letter.is_uppercase() && (!before.is_uppercase() || ends_capitals);
        if starts_word || !letter.is_alphanumeric() || letter.is_numeric() != before.is_numeric() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphanumeric()) {
            word.extend(letter.to_lowercase());
        }
    }
    words.retain(|word| !word.is_empty());
    words = words
        .into_iter()
        .flat_map(|word| list_words(&word).unwrap_or_else(|| vec![word]))
        .collect();
    while words.len() > 1 && PREFIXES.contains(&words[0].as_str()) {
        words.remove(0);
    }
    words
}

/// The words of a list's name that has no capitals to part them, such as `consumealivelist`.
fn list_words(mut run: &str) -> Option<Vec<String>> {
    const KNOWN: [&str; 7] = ["append", "consume", "alive", "dead", "free", "list", "buffer"];
    let mut found = Vec::new();
    while !run.is_empty() {
        let word = KNOWN.iter().find(|it| run.starts_with(**it))?;
        found.push((*word).to_owned());
        run = &run[word.len()..];
    }
    Some(found)
}

/// Whether a word of the name is among `list`, which is separated by spaces.
pub(crate) fn has_word(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| list.split(' ').any(|wanted| word == wanted))
}

/// Where the whole name stands in `list`, which is separated by spaces.
pub(crate) fn rank(name: &str, list: &str) -> Option<usize> {
    let whole = words(name).concat();
    list.split(' ').position(|wanted| whole == wanted)
}

pub(crate) fn is_step_name(name: &str) -> bool {
    name.rsplit('.').next().is_some_and(|name| rank(name, STEP).is_some())
}

/// What a texture's name says besides that it is one of the view's.
fn subject_of_texture(name: &str) -> String {
    const OF_VIEW: &str = "camera scene screen main opaque world buffer g gbuffer texture tex map view rt srv t in input \
        ro copy last prev previous history stencil z";
    words(name).into_iter().filter(|word| rank(word, OF_VIEW).is_none()).collect()
}

/// Whether a texture's name, such as Unity's `_CameraDepthTexture`, is that of the scene's depth buffer.
/// In a kernel that projects nothing, a plain `depthMap` is some other image, as a `waterDepthMap` is in any.
pub fn names_depth_buffer(name: &str, kernel_projects: bool) -> bool {
    subject_of_texture(name) == "depth"
        && (kernel_projects || has_word(name, "camera scene buffer"))
}

/// Whether a texture's name is that of the scene's normals. Unity has them in its third G-buffer.
pub fn names_normal_buffer(name: &str) -> bool {
    matches!(&*subject_of_texture(name), "normal" | "normals")
        || (name.contains("GBuffer") && name.ends_with('2'))
}

pub fn names_projection(name: &str) -> bool {
    has_word(name, "proj projection viewproj viewprojection vp")
}

pub(crate) fn names_random_texture(name: &str) -> bool {
    has_word(name, "noise rand random rnd rng")
}

/// Whether two names differ only as `In` and `Out` do.
pub fn names_one_state(first: &str, second: &str) -> bool {
    stem(first).concat() == stem(second).concat()
}

/// Like [`names_one_state`], with words that are too common in the names of a texture's inputs.
pub(crate) fn names_one_buffer(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(|name| {
        let mut words = stem(name);
        words.retain(|word| rank(word, "from to pre post before after swap buf curr").is_none());
        words.concat()
    });
    first == second
}

/// Whether two names differ in nothing but how their buffers are accessed, as `prevRead` and `prevWrite` do.
pub(crate) fn differ_by_access(first: &str, second: &str) -> bool {
    let [first, second] = [first, second].map(|name| {
        let mut words = words(name);
        words.retain(|word| {
            rank(word, "read write in out input output ro rw r w srv uav").is_none()
        });
        words
    });
    first == second
}

/// The words of a name, without those that tell one buffer of a pair from the other.
fn stem(name: &str) -> Vec<String> {
    const SIDES: &str = "read write in out input output inputs outputs src dst source dest destination prev previous next \
                         old new current cur last front back ping pong ro rw append consume buffer a b 0 1 2 \
                         r w tmp temp tex texture srv uav";
    words(name).into_iter().filter(|word| rank(word, SIDES).is_none()).collect()
}
