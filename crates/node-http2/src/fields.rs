//! A block of header fields, as bytes.

/// What HPACK adds to the size of each field (RFC 7541, section 4.1).
const FIELD_OVERHEAD: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Field<'a> {
    pub(crate) name: &'a [u8],
    pub(crate) value: &'a [u8],
    /// It must stay out of compression tables.
    pub(crate) is_sensitive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Span {
    start: usize,
    value_start: usize,
    end: usize,
    is_sensitive: bool,
}

/// All names and values share one buffer. Pseudo-headers come first, whenever they were added.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Fields {
    bytes: Vec<u8>,
    spans: Vec<Span>,
    pseudo_count: usize,
}

impl Fields {
    /// With room for most blocks.
    pub(crate) fn roomy() -> Self {
        Self { bytes: Vec::with_capacity(512), spans: Vec::with_capacity(12), pseudo_count: 0 }
    }

    pub(crate) fn push(&mut self, Field { name, value, is_sensitive }: Field<'_>) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(name);
        self.bytes.extend_from_slice(value);
        let span = Span { start, value_start: start + name.len(), end: self.bytes.len(), is_sensitive };
        if name.starts_with(b":") {
            self.spans.insert(self.pseudo_count, span);
            self.pseudo_count += 1;
        } else {
            self.spans.push(span);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// As `SETTINGS_MAX_HEADER_LIST_SIZE` counts it.
    pub(crate) fn size(&self) -> usize {
        self.bytes.len() + self.len() * FIELD_OVERHEAD
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Field<'_>> {
        self.spans.iter().map(|span| Field {
            name: &self.bytes[span.start..span.value_start],
            value: &self.bytes[span.value_start..span.end],
            is_sensitive: span.is_sensitive,
        })
    }
}

/// Whether a message may have the field only once.
#[rustfmt::skip]
pub(crate) fn is_single(name: &[u8]) -> bool {
    name.starts_with(b":") || matches!(name,
        b"access-control-allow-credentials" | b"access-control-max-age" | b"access-control-request-method"
        | b"age" | b"authorization" | b"content-encoding" | b"content-language" | b"content-length"
        | b"content-location" | b"content-md5" | b"content-range" | b"content-type" | b"date" | b"dnt" | b"etag"
        | b"expires" | b"from" | b"host" | b"if-match" | b"if-modified-since" | b"if-none-match" | b"if-range"
        | b"if-unmodified-since" | b"last-modified" | b"location" | b"max-forwards" | b"proxy-authorization"
        | b"range" | b"referer" | b"retry-after" | b"tk" | b"upgrade-insecure-requests" | b"user-agent"
        | b"x-content-type-options")
}
