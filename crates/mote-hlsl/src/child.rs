//! Runs the HLSL compiler in a child process with a time limit: source in, SPIR-V out.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{
    Hlsl,
    glslang::{self, CompileJob, CompileResult},
};

const STACK_BYTES: usize = 64 << 20;
const MAX_TIME_LIMITS: u32 = 6;

#[derive(Serialize, Deserialize)]
struct Request {
    jobs: Vec<CompileJob>,
    time_limit: Duration,
}

pub(crate) enum ChildFailure {
    /// With the process's exit status.
    Crash(String),
    /// Each of these has a message for the user.
    NotStarted(String),
    TimedOut(String),
}

/// The whole work of the child process: reads jobs from standard input, and answers on standard output.
pub fn serve() -> ExitCode {
    match answer() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("this command is for Mote's own use: {error}");
            ExitCode::FAILURE
        }
    }
}

fn answer() -> io::Result<()> {
    let ((job_sender, job_receiver), (sender, receiver)) =
        (mpsc::channel::<Vec<CompileJob>>(), mpsc::channel());
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        // glslang builds its table of intrinsics in its first compile, which takes longer than most kernels.
        let empty = CompileJob {
            source: "[numthreads(1, 1, 1)] void f() {}".into(),
            entry: "f".into(),
            is_pixel: false,
        };
        drop(glslang::compile(&empty));
        let jobs = job_receiver.recv().ok()?;
        sender.send(jobs.iter().map(glslang::compile).collect::<Vec<_>>()).ok()
    })?;
    let Request { jobs, time_limit } = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    job_sender.send(jobs).map_err(io::Error::other)?;
    // The parent ends a child that hangs. This limit is for a parent that has itself been ended.
    let compiled = receiver.recv_timeout(time_limit * 2).map_err(io::Error::other)?;
    // glslang may print, so the answer is a last line of its own.
    write!(io::stdout(), "\n{}\n", serde_json::to_string(&compiled)?)
}

/// A child that was started ahead of need, and waits for its jobs. It exits when its input is closed.
#[derive(Debug, Default)]
pub(crate) struct SpareProcess(Mutex<Option<thread::JoinHandle<io::Result<Child>>>>);

impl SpareProcess {
    fn take(&self) -> Option<Child> {
        self.0.lock().ok()?.take()?.join().ok()?.ok()
    }
}

impl Drop for SpareProcess {
    fn drop(&mut self) {
        if let Some(mut child) = self.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

impl Hlsl {
    fn spawn_child(&self) -> io::Result<Child> {
        let mut command = Command::new(&self.program);
        command
            .args(&self.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        command.spawn()
    }

    fn take_child(&self) -> io::Result<Child> {
        let spare = self.spare.as_ref().and_then(|spare| spare.take());
        let running =
            spare.and_then(|mut child| matches!(child.try_wait(), Ok(None)).then_some(child));
        running.map_or_else(|| self.spawn_child(), Ok)
    }

    fn start_spare(&self) {
        if let Some(Ok(mut spare)) = self.spare.as_ref().map(|spare| spare.0.lock()) {
            // Starting a process takes some milliseconds, which a reload should not wait for.
            let compiler = Self { spare: None, ..self.clone() };
            spare.get_or_insert_with(|| thread::spawn(move || compiler.spawn_child()));
        }
    }

    pub(crate) fn run_child(
        &self,
        jobs: Vec<CompileJob>,
    ) -> Result<Vec<CompileResult>, ChildFailure> {
        let (count, time_limit) =
            (jobs.len(), self.time_limit * (jobs.len() as u32).min(MAX_TIME_LIMITS));
        let unstarted = |error| {
            ChildFailure::NotStarted(format!(
                "cannot start the HLSL compiler, {}: {error}",
                self.program.display()
            ))
        };
        let mut child = self.take_child().map_err(unstarted)?;

        let (sender, receiver) = mpsc::channel();
        let pipes = child.stdin.take().zip(child.stdout.take());
        thread::spawn(move || {
            let (mut input, mut output) = pipes?;
            input.write_all(&serde_json::to_vec(&Request { jobs, time_limit }).ok()?).ok()?;
            drop(input);
            let mut answer = Vec::new();
            output.read_to_end(&mut answer).ok()?;
            sender.send(answer).ok()
        });
        let answer = receiver.recv_timeout(time_limit);
        // It has answered or it never will. Ending a process that is already over does no harm.
        let _ = child.kill();
        let status = child.wait();
        self.start_spare();

        if answer == Err(mpsc::RecvTimeoutError::Timeout) {
            let seconds = time_limit.as_secs_f64();
            return Err(ChildFailure::TimedOut(format!(
                "the HLSL compiler did not finish within {seconds} s, and was stopped"
            )));
        }
        let answer = answer.unwrap_or_default();
        let mut lines = answer.rsplit(|&byte| byte == b'\n');
        let compiled =
            lines.find_map(|line| serde_json::from_slice::<Vec<CompileResult>>(line).ok());
        compiled.filter(|compiled| compiled.len() == count).ok_or_else(|| {
            ChildFailure::Crash(status.map_or_else(|error| error.to_string(), |it| it.to_string()))
        })
    }
}
