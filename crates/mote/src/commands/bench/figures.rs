//! A benchmark's results, as one line of JSON.

use std::fmt;

use serde_json::Value;

/// In the order in which they were added.
#[derive(Default)]
pub struct Figures(Vec<(String, Value)>);

impl Figures {
    pub fn add(&mut self, key: &str, value: impl Into<Value>) {
        self.0.push((key.to_owned(), value.into()));
    }

    /// Adds all of `other`, with `prefix` before each key.
    pub fn append(&mut self, prefix: &str, other: Self) {
        self.0.extend(other.0.into_iter().map(|(key, value)| (format!("{prefix}{key}"), value)));
    }

    pub fn add_rounded(&mut self, key: &str, value: f64) {
        self.add(key, (value * 1e4).round() / 1e4);
    }

    /// The nearest-rank percentile, if there are any samples.
    pub fn add_percentile(&mut self, key: &str, samples: &mut [f64], percent: usize) {
        samples.sort_by(f64::total_cmp);
        if let Some(index) = (samples.len() * percent).div_ceil(100).checked_sub(1) {
            self.add_rounded(key, samples[index]);
        }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pair =
            |(key, value): &(String, Value)| format!("{}:{value}", Value::from(key.as_str()));
        write!(f, "{{{}}}", self.0.iter().map(pair).collect::<Vec<_>>().join(","))
    }
}
