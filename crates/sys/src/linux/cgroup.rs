//! The memory that the process's control group allows, under version 1 or 2.
//!
//! The processor quota needs nothing here: `std::thread::available_parallelism` reads it.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use super::machine;

const UNLIMITED: u64 = u64::MAX;

/// What one version calls its files.
struct Layout {
    mount: &'static str,
    hard_limit: &'static str,
    soft_limit: &'static str,
    usage: &'static str,
}

const VERSION_1: Layout = Layout {
    mount: "sys/fs/cgroup/memory",
    hard_limit: "memory.limit_in_bytes",
    soft_limit: "memory.soft_limit_in_bytes",
    usage: "memory.usage_in_bytes",
};
const VERSION_2: Layout = Layout {
    mount: "sys/fs/cgroup",
    hard_limit: "memory.max",
    soft_limit: "memory.high",
    usage: "memory.current",
};

/// In bytes.
#[derive(Debug, Eq, PartialEq)]
struct Memory {
    limit: u64,
    used: u64,
}

/// The control group's limit in bytes. As in Node, it is 2^64 - 1 in a group that has none,
/// and 0 if it is unknown.
pub fn constrained_memory() -> u64 {
    Memory::read(Path::new("/")).map_or(0, |memory| memory.limit)
}

/// The bytes that the process can still get: from its group, or from the machine if that has less in all.
pub fn available_memory() -> u64 {
    let left = Memory::read(Path::new("/")).and_then(|memory| memory.left(machine::total_memory() as u64));
    left.unwrap_or_else(machine::available_memory)
}

impl Memory {
    /// `root` holds `proc` and `sys`.
    fn read(root: &Path) -> Option<Self> {
        let memberships = read_to_string(root.join("proc/self/cgroup")).ok()?;
        let group_of = |controller: &str| {
            memberships.lines().find_map(|line| {
                let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
                controllers.split(',').any(|name| name == controller).then_some(group)
            })
        };
        // Where both versions are mounted, the controller belongs to the one that names it.
        let (layout, group) = match group_of("memory") {
            Some(group) => (VERSION_1, group),
            None => (VERSION_2, group_of("")?),
        };
        // A container may be told its group's full path, and have only that group mounted.
        let mount = root.join(layout.mount);
        let folder = Some(mount.join(group)).filter(|folder| folder.is_dir()).unwrap_or(mount);
        let limit = bytes_in(folder.join(layout.hard_limit))?;
        Some(Self {
            limit: bytes_in(folder.join(layout.soft_limit)).map_or(limit, |soft| soft.min(limit)),
            used: bytes_in(folder.join(layout.usage)).unwrap_or(0),
        })
    }

    fn left(&self, machine_total: u64) -> Option<u64> {
        (1..=machine_total).contains(&self.limit).then(|| self.limit.saturating_sub(self.used))
    }
}

fn bytes_in(file: PathBuf) -> Option<u64> {
    // Version 1 has no word for "unlimited", and gives the most pages that a signed number holds.
    let most = i64::MAX.cast_unsigned() - rustix::param::page_size() as u64;
    match read_to_string(file).ok()?.trim() {
        "max" => Some(UNLIMITED),
        number => number.parse().ok().map(|bytes| if bytes > most { UNLIMITED } else { bytes }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(memberships: &str, files: &[(&str, &str)]) -> Option<(u64, u64)> {
        let root = tempfile::tempdir().unwrap();
        let write = |path: PathBuf, text: &str| {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{text}\n")).unwrap();
        };
        write(root.path().join("proc/self/cgroup"), memberships);
        for (name, text) in files {
            write(root.path().join("sys/fs/cgroup").join(name), text);
        }
        Memory::read(root.path()).map(|memory| (memory.limit, memory.used))
    }

    #[test]
    fn version_2_gives_the_lower_limit_of_the_own_group() {
        let files = [
            ("memory.max", "9000"),
            ("a:b/c.service/memory.max", "5000"),
            ("a:b/c.service/memory.high", "4000"),
            ("a:b/c.service/memory.current", "1000"),
        ];
        assert_eq!(read("0::/a:b/c.service", &files), Some((4000, 1000)));
        assert_eq!(read("0::/", &files), Some((9000, 0)));
        assert_eq!(read("0::/", &[("memory.max", "max"), ("memory.high", "max")]), Some((UNLIMITED, 0)));
    }

    #[test]
    fn version_1_wins_where_both_are_mounted() {
        let files = [
            ("memory.max", "1"),
            ("memory/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/job/memory.limit_in_bytes", "5000"),
            ("memory/job/memory.soft_limit_in_bytes", "9223372036854771712"),
            ("memory/job/memory.usage_in_bytes", "1000"),
        ];
        assert_eq!(read("5:cpu,cpuacct:/\n4:blkio,memory:/job\n0::/", &files), Some((5000, 1000)));
        assert_eq!(read("4:memory:/\n0::/", &files), Some((UNLIMITED, 0)));
    }

    #[test]
    fn a_container_finds_its_group_at_the_mount() {
        assert_eq!(read("4:memory:/docker/1f", &[("memory/memory.limit_in_bytes", "5000")]), Some((5000, 0)));
        assert_eq!(read("0::/docker/1f", &[("memory.max", "5000")]), Some((5000, 0)));
    }

    #[test]
    fn missing_and_malformed_files_give_nothing() {
        assert_eq!(read("0::/", &[]), None);
        assert_eq!(read("0::/", &[("memory.max", "plenty")]), None);
        assert_eq!(read("nonsense", &[("memory.max", "5000")]), None);
    }

    #[test]
    fn what_is_left_counts_only_under_the_size_of_the_machine() {
        assert_eq!(Memory { limit: 50, used: 20 }.left(100), Some(30));
        assert_eq!(Memory { limit: 50, used: 70 }.left(100), Some(0));
        assert_eq!(Memory { limit: UNLIMITED, used: 20 }.left(100), None);
    }
}
