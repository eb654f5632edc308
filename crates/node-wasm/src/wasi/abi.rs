//! WASI's numbers and records.

use std::fs::{FileType, Metadata};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::time::Duration;

use coil_core::native::JsError;
use coil_sys::beneath::{Modes, NewTime, is_escape};
use coil_sys::errno::ERROR_NUMBERS;

/// In the order of their numbers.
const ERROR_NAMES: &str = "ESUCCESS E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EAFNOSUPPORT EAGAIN EALREADY EBADF EBADMSG \
    EBUSY ECANCELED ECHILD ECONNABORTED ECONNREFUSED ECONNRESET EDEADLK EDESTADDRREQ EDOM EDQUOT EEXIST EFAULT \
    EFBIG EHOSTUNREACH EIDRM EILSEQ EINPROGRESS EINTR EINVAL EIO EISCONN EISDIR ELOOP EMFILE EMLINK EMSGSIZE \
    EMULTIHOP ENAMETOOLONG ENETDOWN ENETRESET ENETUNREACH ENFILE ENOBUFS ENODEV ENOENT ENOEXEC ENOLCK ENOLINK \
    ENOMEM ENOMSG ENOPROTOOPT ENOSPC ENOSYS ENOTCONN ENOTDIR ENOTEMPTY ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY \
    ENXIO EOVERFLOW EOWNERDEAD EPERM EPIPE EPROTO EPROTONOSUPPORT EPROTOTYPE ERANGE EROFS ESPIPE ESRCH ESTALE \
    ETIMEDOUT ETXTBSY EXDEV ENOTCAPABLE";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Errno(pub(super) u16);

impl Errno {
    pub(super) const BADF: Self = Self(8);
    pub(super) const INVAL: Self = Self(28);
    pub(super) const IO: Self = Self(29);
    pub(super) const NAMETOOLONG: Self = Self(37);
    pub(super) const NOBUFS: Self = Self(42);
    pub(super) const NOTDIR: Self = Self(54);
    pub(super) const NOTSOCK: Self = Self(57);
    pub(super) const NOTSUP: Self = Self(58);
    /// Also what Node answers to a pointer outside the memory.
    pub(super) const OVERFLOW: Self = Self(61);
    pub(super) const PERM: Self = Self(63);
    pub(super) const NOTCAPABLE: Self = Self(76);

    pub(super) fn of(error: &io::Error) -> Self {
        if is_escape(error) {
            return Self::NOTCAPABLE;
        }
        let mut names = ERROR_NUMBERS.iter().filter(|(_, number)| Some(*number) == error.raw_os_error());
        let number = names.find_map(|(name, _)| ERROR_NAMES.split(' ').position(|own| own == *name));
        number.map_or(Self::IO, |number| Self(number as u16))
    }

    pub(super) fn name(self) -> &'static str {
        ERROR_NAMES.split(' ').nth(self.0.into()).unwrap_or_default()
    }
}

pub(super) enum Fault {
    Errno(Errno),
    /// The script is being ended.
    Interrupted(JsError),
}

pub(super) type Outcome<T = ()> = Result<T, Fault>;

impl From<Errno> for Fault {
    fn from(errno: Errno) -> Self {
        Self::Errno(errno)
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Errno(Errno::of(&error))
    }
}

impl From<JsError> for Fault {
    fn from(error: JsError) -> Self {
        Self::Interrupted(error)
    }
}

/// What may be done with a descriptor.
pub(super) mod rights {
    macro_rules! bits {
        ($($name:ident)*) => {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
            enum Bit { $($name,)* End }
            $(pub(crate) const $name: u64 = 1 << Bit::$name as u32;)*
            pub(crate) const ALL: u64 = (1 << Bit::End as u32) - 1;
        };
    }

    bits! {
        DATASYNC READ SEEK SET_FLAGS SYNC TELL WRITE ADVISE ALLOCATE CREATE_DIRECTORY CREATE_FILE LINK_SOURCE
        LINK_TARGET OPEN READDIR READLINK RENAME_SOURCE RENAME_TARGET PATH_STAT PATH_SET_SIZE PATH_SET_TIMES STAT
        SET_SIZE SET_TIMES SYMLINK REMOVE_DIRECTORY UNLINK POLL SHUTDOWN ACCEPT
    }

    /// Those for which a file must be open for writing.
    pub(crate) const WRITING: u64 = WRITE | ALLOCATE | SET_SIZE;
    pub(crate) const CHANGING: u64 = WRITING
        | CREATE_DIRECTORY
        | CREATE_FILE
        | LINK_SOURCE
        | LINK_TARGET
        | RENAME_SOURCE
        | RENAME_TARGET
        | PATH_SET_SIZE
        | PATH_SET_TIMES
        | SET_TIMES
        | SYMLINK
        | REMOVE_DIRECTORY
        | UNLINK;
    /// A descriptor of the script's has no more than it was opened for, and no paths even if it is a folder.
    pub(crate) const OF_STREAM: u64 =
        WRITING | DATASYNC | READ | SEEK | SET_FLAGS | SYNC | TELL | ADVISE | STAT | POLL | SHUTDOWN | ACCEPT;
    /// An embedded runtime only borrows the standard streams.
    pub(crate) const OF_HOSTS_STREAM: u64 = READ | WRITE | STAT | POLL;
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileKind {
    Unknown,
    BlockDevice,
    CharacterDevice,
    Directory,
    Regular,
    Socket = 6,
    Link,
}

impl From<FileType> for FileKind {
    fn from(ty: FileType) -> Self {
        let kinds = [
            (ty.is_file(), Self::Regular),
            (ty.is_dir(), Self::Directory),
            (ty.is_symlink(), Self::Link),
            (ty.is_char_device(), Self::CharacterDevice),
            (ty.is_block_device(), Self::BlockDevice),
            // WASI has no word for a pipe, and Node uses this one.
            (ty.is_socket() || ty.is_fifo(), Self::Socket),
        ];
        kinds.into_iter().find(|(applies, _)| *applies).map_or(Self::Unknown, |(_, kind)| kind)
    }
}

/// `fdflags`.
pub(super) const APPEND: u64 = 1;
pub(super) const NONBLOCK: u64 = 4;
pub(super) const ANY_SYNC: u64 = 2 | 8 | 16;

pub(super) fn modes(flags: u64) -> Modes {
    Modes { appends: flags & APPEND != 0, is_nonblocking: flags & NONBLOCK != 0 }
}

/// A `filestat`.
pub(super) fn filestat(metadata: &Metadata) -> [u64; 8] {
    let time = |seconds: i64, nanoseconds: i64| {
        seconds.saturating_mul(1_000_000_000).saturating_add(nanoseconds) as u64
    };
    [
        metadata.dev(),
        metadata.ino(),
        FileKind::from(metadata.file_type()) as u64,
        metadata.nlink(),
        metadata.size(),
        time(metadata.atime(), metadata.atime_nsec()),
        time(metadata.mtime(), metadata.mtime_nsec()),
        time(metadata.ctime(), metadata.ctime_nsec()),
    ]
}

/// The times of last access and change that two timestamps and their `fstflags` ask for.
pub(super) fn new_times(accessed: u64, modified: u64, flags: u64) -> Outcome<(NewTime, NewTime)> {
    let time = |nanoseconds, flags| match flags {
        0 => Ok(NewTime::Unchanged),
        1 => Ok(NewTime::At(Duration::from_nanos(nanoseconds))),
        2 => Ok(NewTime::Now),
        _ => Err(Errno::INVAL),
    };
    Ok((time(accessed, flags & 3)?, time(modified, flags >> 2)?))
}
