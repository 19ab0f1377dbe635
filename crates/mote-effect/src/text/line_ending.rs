//! The three ways that text files end their lines.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineEnding {
    #[default]
    Lf,
    CrLf,
    Cr,
}

impl LineEnding {
    /// The ending that most of the text's lines have.
    pub fn of(text: &str) -> Self {
        let [lf, both, cr] = ["\n", "\r\n", "\r"].map(|ending| text.matches(ending).count());
        // The last of equal counts wins.
        let counts = [(Self::Cr, cr - both), (Self::CrLf, both), (Self::Lf, lf - both)];
        counts.into_iter().max_by_key(|(_, count)| *count).map_or(Self::Lf, |(ending, _)| ending)
    }

    /// The text with `\n` for every line ending.
    pub(crate) fn normalize(text: &str) -> String {
        text.replace("\r\n", "\n").replace('\r', "\n")
    }

    /// Gives a normalized text this ending.
    pub(crate) fn apply(self, text: String) -> String {
        match self {
            Self::Lf => text,
            Self::CrLf => text.replace('\n', "\r\n"),
            Self::Cr => text.replace('\n', "\r"),
        }
    }
}
