//! Races `mote bench` against bevy_hanabi on the same GPU, and prints the table of docs/performance.md.

use std::{
    env::consts::EXE_SUFFIX,
    ffi::OsString,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use crate::{Outcome, cargo, finish, workspace};

const FRAMES: &str = "100";
const SIMULATE: &[&str] = &["gpu_simulate_ms_median"];
const BOTH: &[&str] = &["gpu_simulate_ms_median", "gpu_draw_ms_median"];
const CPU: &[&str] = &["cpu_ms_median"];

/// What is timed, the arguments, and the figures that are summed.
const ROWS: &[(&str, &str, &[&str])] = &[
    ("10 M simulated, GPU", "simulate --particles 10000000", SIMULATE),
    ("1 M additive, simulated and drawn, GPU", "additive --particles 1000000", BOTH),
    ("10 M additive, simulated and drawn, GPU", "additive --particles 10000000", BOTH),
    ("1 M blended, simulated and drawn, GPU", "alpha --particles 1000000", BOTH),
    (
        "1,000 emitters of 1,000 simulated, GPU",
        "emitters --emitters 1000 --particles 1000000",
        SIMULATE,
    ),
    ("2,000 emitters of 50, CPU", "emitters --emitters 2000 --particles 100000", CPU),
];

/// `arguments` may name the two programs, already built.
pub fn race(arguments: &[OsString]) -> Outcome {
    let [mote, peer] = match arguments {
        [] => build()?,
        [mote, peer] => [mote.into(), peer.into()],
        _ => return Err("give both programs, or neither".into()),
    };
    let ours = |arguments: &str| BenchResults::of(&mote, &format!("bench {arguments}"));
    // Bevy is faster on one thread in some scenes, so it gets the better of both.
    let theirs = |arguments: &str| -> Outcome<_> {
        Ok([
            BenchResults::of(&peer, arguments)?,
            BenchResults::of(&peer, &format!("{arguments} --serial"))?,
        ])
    };
    let (our_empty, their_empties) = (ours("empty")?, theirs("empty")?);
    println!("On {}, in ms, each less its own empty frame:\n", our_empty.text("adapter")?);
    println!("| Scene | bevy_hanabi | Mote | Times faster | Alive in each |");
    println!("| --- | --- | --- | --- | --- |");
    for (name, arguments, keys) in ROWS {
        let (own, others) = (ours(arguments)?, theirs(arguments)?);
        let own_time = own.beyond(&our_empty, keys)?;
        let other_time = others[0]
            .beyond(&their_empties[0], keys)?
            .min(others[1].beyond(&their_empties[1], keys)?);
        let alive =
            format!("{}; {}", others[0].text("alive").unwrap_or("not counted"), own.text("alive")?);
        println!(
            "| {name} | {other_time:.2} | {own_time:.3} | {:.1} | {alive} |",
            other_time / own_time
        );
    }
    Ok(())
}

fn build() -> Outcome<[PathBuf; 2]> {
    let (target, peer) = (workspace().join("target"), workspace().join("benches/peer-hanabi"));
    finish(cargo("build").args(["--release", "--package", "mote", "--target-dir"]).arg(&target))?;
    let mut build_peer = Command::new(cargo("build").get_program());
    finish(
        build_peer
            .args(["build", "--locked", "--release", "--ignore-rust-version", "--target-dir"])
            .arg(&target)
            .current_dir(peer),
    )?;
    Ok(["mote", "peer-hanabi"].map(|name| target.join(format!("release/{name}{EXE_SUFFIX}"))))
}

/// The flat line of JSON that both programs print.
struct BenchResults(String);

impl BenchResults {
    fn of(program: &Path, arguments: &str) -> Outcome<Self> {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).args(["--frames", FRAMES]).stderr(Stdio::inherit());
        let output = command
            .output()
            .map_err(|error| format!("cannot start {}: {error}", program.display()))?;
        if !output.status.success() {
            return Err(format!("{} {arguments} failed ({})", program.display(), output.status));
        }
        let line = String::from_utf8_lossy(&output.stdout).into_owned();
        eprint!("{line}");
        Ok(Self(line))
    }

    fn text(&self, key: &str) -> Outcome<&str> {
        let (_, rest) =
            self.0.split_once(&format!("\"{key}\":")).ok_or(format!("no {key} was measured"))?;
        let value = match rest.strip_prefix('"') {
            Some(text) => text.split('"').next(),
            None => rest.split([',', '}']).next(),
        };
        Ok(value.unwrap_or_default())
    }

    fn beyond(&self, empty: &Self, keys: &[&str]) -> Outcome<f64> {
        let number = |of: &Self, key| {
            of.text(key)?.parse::<f64>().map_err(|error| format!("{key}: {error}"))
        };
        keys.iter().map(|key| Ok(number(self, key)? - number(empty, key)?)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_the_sum_of_its_figures_less_the_empty_frame() {
        let full = BenchResults(r#"{"adapter":"llvmpipe (LLVM, 256 bits)","a":1.5,"b":4}"#.into());
        let empty = BenchResults(r#"{"a":0.25,"b":1}"#.into());
        assert_eq!(full.text("adapter"), Ok("llvmpipe (LLVM, 256 bits)"));
        assert_eq!(full.beyond(&empty, &["a", "b"]), Ok(4.25));
        assert_eq!(full.beyond(&empty, &["c"]), Err("no c was measured".into()));
    }
}
