//! What a message from a name server says to a query.

use hickory_resolver::proto::op::{Header, MessageType, Query, ResponseCode};
use hickory_resolver::proto::rr::{DNSClass, RData, Record};
use hickory_resolver::proto::serialize::binary::{BinDecodable, BinDecoder};

/// The records, or one of Node's codes such as `ENOTFOUND`.
pub(super) type Answer = Result<Vec<Record>, &'static str>;

pub(super) enum Reply {
    Final(Answer),
    /// The answer did not fit in a datagram.
    Truncated,
    Malformed,
}

impl Reply {
    /// Reads a message that bears the id of `query`. `None` if it is about something else.
    pub(super) fn read(message: &[u8], query: &Query, is_datagram: bool) -> Option<Self> {
        let mut decoder = BinDecoder::new(message);
        let Header { metadata, counts } = Header::read(&mut decoder).ok()?;
        if metadata.message_type != MessageType::Response {
            return None;
        }
        let (1, Ok(echoed)) = (counts.queries, Query::read(&mut decoder)) else {
            return Some(Self::Malformed);
        };
        if echoed != *query {
            return None;
        }
        if metadata.truncation && is_datagram {
            return Some(Self::Truncated);
        }
        let read_record = |_| Record::read(&mut decoder).ok().filter(has_data);
        let records: Option<Vec<Record>> = (0..counts.answers).map(read_record).collect();
        Some(records.map_or(Self::Malformed, |records| Self::Final(answer(metadata.response_code, records))))
    }
}

fn has_data(record: &Record) -> bool {
    !matches!(record.data, RData::Update0(_))
}

fn answer(code: ResponseCode, mut records: Vec<Record>) -> Answer {
    records.retain(|record| record.dns_class == DNSClass::IN);
    match code {
        ResponseCode::FormErr => Err("EFORMERR"),
        ResponseCode::ServFail | ResponseCode::Unknown(12..) => Err("ESERVFAIL"),
        ResponseCode::NXDomain => Err("ENOTFOUND"),
        ResponseCode::NotImp => Err("ENOTIMP"),
        ResponseCode::Refused => Err("EREFUSED"),
        _ if records.is_empty() => Err("ENODATA"),
        _ => Ok(records),
    }
}
