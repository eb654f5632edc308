//! Records in the shape that `dns.resolveAny` gives them. An alias also has its `ttl`.

use boa_engine::object::ObjectInitializer;
use boa_engine::object::builtins::{JsArray, JsArrayBuffer};
use boa_engine::property::Attribute;
use boa_engine::{Context, JsResult, JsString, JsValue};
use hickory_resolver::proto::rr::{Name, RData, Record};

use super::names;

fn text(value: &str) -> JsValue {
    JsString::from(value).into()
}

/// Strings in records are bytes, and Node shows each as one character.
fn latin1(bytes: &[u8]) -> JsValue {
    text(&bytes.iter().map(|&byte| char::from(byte)).collect::<String>())
}

fn host(name: &Name) -> JsValue {
    text(&names::format(name))
}

fn fields<'a>(record: &'a Record, context: &mut Context) -> JsResult<Vec<(&'a str, JsValue)>> {
    let address = |address: String| vec![("address", text(&address)), ("ttl", record.ttl.into())];
    Ok(match &record.data {
        RData::A(ip) => address(ip.to_string()),
        RData::AAAA(ip) => address(ip.to_string()),
        RData::CNAME(name) => vec![("value", host(name)), ("ttl", record.ttl.into())],
        RData::NS(name) => vec![("value", host(name))],
        RData::PTR(name) => vec![("value", host(name))],
        RData::MX(mx) => vec![("exchange", host(&mx.exchange)), ("priority", mx.preference.into())],
        RData::TXT(txt) => {
            vec![(
                "entries",
                JsArray::from_iter(txt.txt_data.iter().map(|entry| latin1(entry)), context).into(),
            )]
        }
        RData::SRV(srv) => vec![
            ("name", host(&srv.target)),
            ("port", srv.port.into()),
            ("priority", srv.priority.into()),
            ("weight", srv.weight.into()),
        ],
        RData::NAPTR(naptr) => vec![
            ("flags", latin1(&naptr.flags)),
            ("service", latin1(&naptr.services)),
            ("regexp", latin1(&naptr.regexp)),
            ("replacement", host(&naptr.replacement)),
            ("order", naptr.order.into()),
            ("preference", naptr.preference.into()),
        ],
        RData::SOA(soa) => vec![
            ("nsname", host(&soa.mname)),
            ("hostmaster", host(&soa.rname)),
            ("serial", soa.serial.into()),
            ("refresh", soa.refresh.into()),
            ("retry", soa.retry.into()),
            ("expire", soa.expire.into()),
            ("minttl", soa.minimum.into()),
        ],
        RData::CAA(caa) => {
            let flags = u8::from(caa.issuer_critical) << 7 | caa.reserved_flags;
            vec![("critical", flags.into()), ("type", text("CAA")), (&caa.tag, latin1(&caa.value))]
        }
        RData::TLSA(tlsa) => {
            let data = JsArrayBuffer::new(tlsa.cert_data.len(), context)?;
            if let Some(mut bytes) = data.data_mut() {
                bytes.copy_from_slice(&tlsa.cert_data);
            }
            vec![
                ("certUsage", u8::from(tlsa.cert_usage).into()),
                ("selector", u8::from(tlsa.selector).into()),
                ("match", u8::from(tlsa.matching).into()),
                ("data", data.into()),
            ]
        }
        _ => Vec::new(),
    })
}

pub(super) fn to_js(records: &[Record], context: &mut Context) -> JsResult<JsValue> {
    let mut objects = Vec::new();
    for record in records {
        let mut fields = fields(record, context)?;
        fields.push(("type", text(&record.record_type().to_string())));
        let mut object = ObjectInitializer::new(context);
        for (name, value) in fields {
            object.property(JsString::from(name), value, Attribute::all());
        }
        objects.push(object.build().into());
    }
    Ok(JsArray::from_iter(objects, context).into())
}
