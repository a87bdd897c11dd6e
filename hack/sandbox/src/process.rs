//! Child processes that cannot outlive their parent.

use std::{
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    io,
    net::{Ipv4Addr, TcpListener},
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Stdio},
    sync::{
        LazyLock,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};

use crate::until;

/// A temporary folder and a process group, which go together.
///
/// No handler runs on SIGKILL, so the cleaning is left to a shell that waits for the end of a pipe from this process.
pub struct Nursery {
    dir: PathBuf,
    /// Leads the group, and keeps its id from being reused for as long as the janitor lives.
    anchor: Child,
    janitor: Child,
}

const JANITOR: &str = r#"read -r _; kill -s KILL -- "-$1"; rm -rf "$2" || { sleep 1; rm -rf "$2"; }"#;

impl Nursery {
    pub fn new() -> Result<Self> {
        let private = fs::Permissions::from_mode(0o700);
        let dir = tempfile::Builder::new().prefix("dsc-sandbox-").permissions(private).tempdir()?;
        let (from_janitor, to_anchor) = io::pipe()?;
        let shell = |script| {
            let mut shell = Command::new("sh");
            shell.args(["-c", script, "sandbox"]).process_group(0).stdout(Stdio::null()).stderr(Stdio::null());
            shell
        };
        let anchor = shell("read -r _").stdin(from_janitor).spawn()?;
        let group = anchor.id().to_string();
        let janitor = shell(JANITOR).arg(group).arg(dir.path()).stdin(Stdio::piped()).stdout(to_anchor).spawn()?;
        Ok(Self { dir: dir.keep(), anchor, janitor })
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// Starts `command` in the folder, with its output appended to `<name>.log`.
    pub fn spawn(&self, name: &str, command: &mut Command) -> Result<Process> {
        let log = self.dir.join(format!("{name}.log"));
        let output = File::options().create(true).append(true).open(&log)?;
        command.current_dir(&self.dir).process_group(self.anchor.id().try_into()?);
        let child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn();
        let child = child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        Ok(Process { name: name.into(), child, log })
    }
}

impl Drop for Nursery {
    fn drop(&mut self) {
        // Waiting closes the janitor's input, which sets it to work.
        let _ = self.janitor.wait();
        let _ = self.anchor.wait();
    }
}

/// Killed when dropped.
pub struct Process {
    name: String,
    child: Child,
    log: PathBuf,
}

impl Process {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap_or_default()
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    /// Sends a signal by name, such as `TERM`, `STOP` or `CONT`.
    pub fn signal(&mut self, signal: &str) -> Result<()> {
        ensure!(self.is_running(), "{} has exited", self.name);
        let sent = Command::new("sh").args(["-c", r#"kill -s "$0" "$1""#, signal, &self.id().to_string()]).status()?;
        ensure!(sent.success(), "cannot send {signal} to {}", self.name);
        Ok(())
    }

    pub fn until_exit(&mut self) -> Result<ExitStatus> {
        until(&format!("{} to exit", self.name), || Ok(self.child.try_wait()?))
    }

    /// Waits for `answers`, and fails at once if the process exits.
    pub fn until_up(&mut self, mut answers: impl FnMut() -> Result<bool>) -> Result<()> {
        let waited = until(&format!("{} to be ready", self.name), || Ok(!self.is_running() || answers()?));
        match (waited, self.child.try_wait()?) {
            (_, Some(status)) => bail!("{} ended with {status}:\n{}", self.name, tail(&self.log)),
            (Err(late), _) => bail!("{late}\n{}", tail(&self.log)),
            (Ok(()), None) => Ok(()),
        }
    }

    /// Resident memory in bytes. Linux only.
    pub fn memory(&self) -> Result<u64> {
        self.status_bytes("VmRSS:")
    }

    /// The highest resident memory so far, in bytes. Linux only.
    pub fn peak_memory(&self) -> Result<u64> {
        self.status_bytes("VmHWM:")
    }

    /// The processor time that all its threads have used so far. Linux only.
    pub fn cpu_time(&self) -> Result<Duration> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.id()))?;
        // After the name, which may hold spaces: user and system time, in hundredths of a second.
        let ticks = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2);
        Ok(Duration::from_millis(10 * ticks.map(str::parse::<u64>).sum::<Result<u64, _>>()?))
    }

    fn status_bytes(&self, field: &str) -> Result<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.id()))?;
        let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
        Ok(value.with_context(|| format!("{} has exited", self.name))?.trim().parse::<u64>()? * 1024)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The last lines of a log.
pub fn tail(log: &Path) -> String {
    let text = fs::read_to_string(log).unwrap_or_default();
    let lines: Vec<_> = text.lines().collect();
    lines[lines.len().saturating_sub(25)..].join("\n")
}

/// A loopback port for a child to listen on.
///
/// It is below the kernel's range for outgoing connections, which could otherwise take it before the child does.
pub fn free_port() -> Result<u16> {
    const FIRST: u32 = 12_000;
    const COUNT: u32 = 20_000;
    static NEXT: LazyLock<AtomicU32> = LazyLock::new(|| AtomicU32::new(RandomState::new().hash_one(()) as u32));
    (0..COUNT)
        .map(|_| (FIRST + NEXT.fetch_add(1, Ordering::Relaxed) % COUNT) as u16)
        .find(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok())
        .context("no free port on loopback")
}
