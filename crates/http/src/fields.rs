//! Received header or trailer fields.

/// Fields in the order of their arrival, as one run of `name:value\n` lines.
///
/// Most programs read few of a request's fields, or none, so they are kept in a form that takes one
/// copy to store and are split when they are asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    /// Reads what [`as_bytes`](Self::as_bytes) gave.
    pub fn from_bytes(lines: &'a [u8]) -> Self {
        Self(lines)
    }

    /// The stored form.
    pub fn as_bytes(self) -> &'a [u8] {
        self.0
    }

    /// The name and the value of each field.
    pub fn iter(self) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
        let mut start = 0;
        memchr::memchr_iter(b'\n', self.0).filter_map(move |end| {
            let line = &self.0[std::mem::replace(&mut start, end + 1)..end];
            let colon = memchr::memchr(b':', line)?;
            Some((&line[..colon], &line[colon + 1..]))
        })
    }
}

/// How Node presents a field that arrives more than once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    /// Only the first value counts.
    KeepFirst,
    /// The values are joined with this separator.
    Join(&'static str),
    /// The values are a list, even when there is one.
    List,
}

impl Repetition {
    /// The rule for a name in lower case.
    pub fn of(name: &[u8]) -> Self {
        match name {
            b"set-cookie" => Self::List,
            b"cookie" => Self::Join("; "),
            b"age" | b"authorization" | b"content-length" | b"content-type" | b"etag" | b"expires" => {
                Self::KeepFirst
            }
            b"from" | b"host" | b"if-modified-since" | b"if-unmodified-since" | b"last-modified" => {
                Self::KeepFirst
            }
            b"location" | b"max-forwards" | b"proxy-authorization" | b"referer" | b"retry-after" => {
                Self::KeepFirst
            }
            b"server" | b"user-agent" => Self::KeepFirst,
            _ => Self::Join(", "),
        }
    }
}
