//! OpenSSL's reason for each way in which a session fails. Node's `ERR_SSL_*` codes are made from these.

use rustls::{AlertDescription, Error, InvalidMessage, PeerIncompatible};

fn alert_reason(alert: AlertDescription) -> &'static str {
    use AlertDescription::*;
    match alert {
        AccessDenied => "tlsv1 alert access denied",
        BadCertificate => "ssl/tls alert bad certificate",
        BadRecordMac => "ssl/tls alert bad record mac",
        CertificateExpired => "ssl/tls alert certificate expired",
        CertificateRequired => "tlsv13 alert certificate required",
        CertificateRevoked => "ssl/tls alert certificate revoked",
        CertificateUnknown => "ssl/tls alert certificate unknown",
        DecodeError => "tlsv1 alert decode error",
        DecryptError => "tlsv1 alert decrypt error",
        HandshakeFailure => "ssl/tls alert handshake failure",
        IllegalParameter => "ssl/tls alert illegal parameter",
        InsufficientSecurity => "tlsv1 alert insufficient security",
        NoApplicationProtocol => "tlsv1 alert no application protocol",
        ProtocolVersion => "tlsv1 alert protocol version",
        UnexpectedMessage => "ssl/tls alert unexpected message",
        UnknownCA => "tlsv1 alert unknown ca",
        UnrecognisedName => "tlsv1 unrecognized name",
        _ => "tlsv1 alert internal error",
    }
}

/// `input` is what the peer had just sent.
pub(super) fn reason_for(error: &Error, input: &[u8]) -> &'static str {
    use PeerIncompatible::*;
    let is_http = [&b"GET "[..], b"POST ", b"HEAD ", b"PUT "].iter().any(|method| input.starts_with(method));
    match error {
        Error::AlertReceived(alert) => alert_reason(*alert),
        Error::InvalidMessage(_) if is_http => "http request",
        Error::InvalidMessage(
            InvalidMessage::InvalidContentType | InvalidMessage::UnknownProtocolVersion,
        ) => "wrong version number",
        Error::InvalidMessage(InvalidMessage::MessageTooLarge) | Error::PeerSentOversizedRecord => {
            "packet length too long"
        }
        Error::InvalidMessage(_) => "bad packet",
        Error::DecryptError => "decryption failed or bad record mac",
        Error::InappropriateMessage { .. } | Error::InappropriateHandshakeMessage { .. } => {
            "unexpected message"
        }
        Error::InvalidCertificate(_) => "bad signature",
        Error::NoApplicationProtocol => "no application protocol",
        Error::NoCertificatesPresented => "peer did not return a certificate",
        Error::PeerIncompatible(NoCipherSuitesInCommon) => "no shared cipher",
        Error::PeerIncompatible(NoKxGroupsInCommon) => "no suitable key share",
        Error::PeerIncompatible(NoSignatureSchemesInCommon) => "no shared signature algorithms",
        Error::PeerIncompatible(_) => "unsupported protocol",
        _ => "ssl handshake failure",
    }
}
