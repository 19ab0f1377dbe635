//! Lints and type-checks the Python scripts, which are all under `benches`.

use std::process::Command;

use crate::{Outcome, finish, setup, workspace};

/// The tools are installed in a virtual environment under `target`.
pub fn lint() -> Outcome {
    setup::provide_python()?;
    let environment = workspace().join("target/python");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if !python.exists() {
        finish(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    }
    let modules = [
        "pip install --quiet --disable-pip-version-check --no-compile -r requirements-lint.txt",
        "ruff format --check",
        "ruff check",
        "mypy",
    ];
    modules.into_iter().try_for_each(|module| {
        let mut command = Command::new(&python);
        finish(command.arg("-m").args(module.split(' ')).current_dir(workspace().join("benches")))
    })
}
