//! Starting a program with exactly the descriptors that it should have, and noticing its end.

use std::ffi::{CString, c_char};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::EventfdFlags;
use rustix::fs::Mode;
use rustix::process::{Pid, PidfdFlags, Signal, WaitId, WaitIdOptions};

const FIRST_EXTRA: RawFd = 3;
const WAITER_STACK_BYTES: usize = 64 * 1024;

unsafe extern "C" {
    static mut environ: *const *const c_char;
}

/// A child of ours. Its descriptor becomes readable when it ends, so no signal handler is needed,
/// and the children of a host program are left alone.
pub struct Spawned {
    /// `None` only during the drop.
    child: Option<Child>,
    ended: OwnedFd,
}

/// Runs `command` with `descriptors` as its 0, 1, 2 and so on. A `None` among the first three is the null device.
pub fn spawn(
    mut command: Command,
    variables: Vec<CString>,
    descriptors: Vec<Option<OwnedFd>>,
    is_detached: bool,
    umask: u32,
) -> io::Result<Spawned> {
    let count = RawFd::try_from(descriptors.len()).unwrap_or(RawFd::MAX);
    let mut descriptors = descriptors.into_iter();
    let mut standard = || {
        descriptors.next().flatten().map_or(Ok(Stdio::null()), |descriptor| {
            // Programs expect their standard streams to block.
            rustix::io::ioctl_fionbio(&descriptor, false).map(|()| Stdio::from(descriptor))
        })
    };
    command.stdin(standard()?).stdout(standard()?).stderr(standard()?);

    // Each extra one moves above all the numbers that the child gets, so that placing one overwrites no other.
    let originals: Vec<_> =
        (FIRST_EXTRA..).zip(descriptors).filter_map(|(number, it)| Some((number, it?))).collect();
    let lifted =
        originals.iter().map(|(number, it)| Ok((*number, rustix::io::fcntl_dupfd_cloexec(it, count)?)));
    let extras = lifted.collect::<io::Result<Vec<_>>>()?;
    let _reserved = originals.first().map(|(_, any)| reserve_below(count, any)).transpose()?;

    // `Command` would sort the variables, and a child can see their order.
    let addresses: Vec<usize> = variables.iter().map(|pair| pair.as_ptr() as usize).chain([0]).collect();

    // nix and rustix lack `close_range`, and their safe `dup2` needs an owner for the new number.
    // SAFETY: between fork and exec the closure only makes system calls, and allocates nothing. It sets
    // the child's own `environ`, to a null-terminated list of `variables`, which outlive the spawn.
    unsafe {
        command.pre_exec(move || {
            // Before Linux 5.11 this fails, and only what our own process inherited is passed on.
            libc::syscall(libc::SYS_close_range, FIRST_EXTRA, u32::MAX, libc::CLOSE_RANGE_CLOEXEC);
            for (number, descriptor) in &extras {
                if libc::dup2(descriptor.as_raw_fd(), *number) < 0 {
                    return Err(io::Error::last_os_error());
                }
            }
            super::disposition::reset_all();
            environ = addresses.as_ptr().cast();
            rustix::process::umask(Mode::from_raw_mode(umask));
            if is_detached {
                rustix::process::setsid()?;
            }
            Ok(())
        });
    }
    let mut child = command.spawn()?;
    let id = Pid::from_child(&child);
    match rustix::process::pidfd_open(id, PidfdFlags::empty()).or_else(|_| await_on_thread(id)) {
        Ok(ended) => Ok(Spawned { child: Some(child), ended }),
        Err(error) => {
            _ = child.kill().and_then(|()| child.wait());
            Err(error)
        }
    }
}

/// Stands in for `pidfd_open`, which Linux before 5.3 lacks and a seccomp filter may refuse.
fn await_on_thread(child: Pid) -> io::Result<OwnedFd> {
    let ended = rustix::event::eventfd(0, EventfdFlags::CLOEXEC)?;
    let announcer = ended.try_clone()?;
    let thread = std::thread::Builder::new().name("coil-child".into()).stack_size(WAITER_STACK_BYTES);
    thread.spawn(move || {
        // The child stays unreaped, so that its id is not reused while a script can still signal it.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        _ = rustix::io::retry_on_intr(|| rustix::process::waitid(WaitId::Pid(child), options));
        _ = rustix::io::write(announcer, &1_u64.to_ne_bytes());
    })?;
    Ok(ended)
}

/// Takes every free number below `limit`. The standard library reports a failed exec through a pipe
/// of its own, which must not have one of the numbers that the child's descriptors are put at.
fn reserve_below(limit: RawFd, any: &OwnedFd) -> io::Result<Vec<OwnedFd>> {
    let mut reserved = Vec::new();
    loop {
        match any.try_clone()? {
            duplicate if duplicate.as_raw_fd() < limit => reserved.push(duplicate),
            _ => return Ok(reserved),
        }
    }
}

/// Whether `child` has ended. It stays unreaped, so its id cannot be reused yet.
pub fn has_ended(child: &Child) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(rustix::process::waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
}

/// The processor time of the processes in the group that `leader` leads, and of the children that they have reaped.
pub fn group_processor_time(leader: &Child) -> Duration {
    let group = leader.id().to_string();
    let ticks_of = |process: std::fs::DirEntry| {
        let stat = std::fs::read_to_string(process.path().join("stat")).ok()?;
        // The name before these fields may hold anything. The third is the group, and the four are times.
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let times = fields.get(11..15).filter(|_| fields[2] == group)?;
        Some(times.iter().filter_map(|ticks| ticks.parse::<u64>().ok()).sum::<u64>())
    };
    let ticks: u64 = std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(ticks_of).sum();
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

/// Kills every process in the group that `leader` leads. Call it before `leader` is reaped.
pub fn kill_group(leader: &Child) -> io::Result<()> {
    Ok(rustix::process::kill_process_group(Pid::from_child(leader), Signal::KILL)?)
}

impl Spawned {
    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.as_ref().map_or(0, Child::id)
    }

    /// Signals it. Call this only until [`reap`](Self::reap) has given a status: after that the id may be another's.
    pub fn signal(&self, signal: i32) -> io::Result<()> {
        super::signals::send(self.id().cast_signed(), signal)
    }

    /// `None` while it runs. A status that a host's own `wait` has taken away counts as success.
    pub fn reap(&mut self) -> Option<ExitStatus> {
        self.child.as_mut()?.try_wait().unwrap_or(Some(ExitStatus::default()))
    }
}

impl AsFd for Spawned {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.ended.as_fd()
    }
}

/// A child may outlive its runtime, and must not then stay a zombie in the host.
impl Drop for Spawned {
    fn drop(&mut self) {
        if self.reap().is_none()
            && let Some(mut child) = self.child.take()
        {
            _ = std::thread::Builder::new().name("coil-reaper".into()).spawn(move || child.wait());
        }
    }
}
