//! The `context` of a `tls.SecureContext`. Its methods have Node's names, since packages call them.

mod identity;
mod trust;

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use boa_gc::{ExternalBytes, Finalize, Trace};
use coil_core::native::{Buffer, CodedError, Context, Exports, IntoError, JsResult, NativeValue, OwnedBytes};
use coil_node_crypto::{OpensslError, prepare_openssl};
use openssl::dh::Dh;
use openssl::error::ErrorStack;
use openssl::sha::sha512;
use openssl::ssl::{SslContextBuilder, SslContextRef, SslMethod, SslMode, SslOptions, SslVersion};
use zeroize::Zeroizing;

use crate::arguments::{CText, Secret};
use crate::authorities::Authorities;
use crate::hooks;
use crate::raw::{clear_errors, context as raw};

/// About what OpenSSL keeps for a context with no certificates.
const EMPTY_SIZE: usize = 24 * 1024;

/// `SSL_OP_ALLOW_CLIENT_RENEGOTIATION`. The script limits how often.
const ALLOW_CLIENT_RENEGOTIATION: SslOptions = SslOptions::from_bits_retain(1 << 8);

const TICKET_KEYS_SIZE: usize = 48;
const TICKET_NAME_SIZE: usize = 16;
const MIN_DH_BITS: i32 = 1024;

type This = Rc<SecureContext>;
type Outcome = Result<(), OpensslError>;

#[derive(Finalize, Trace)]
pub(crate) struct SecureContext {
    #[unsafe_ignore_trace]
    builder: RefCell<SslContextBuilder>,
    /// Present while it trusts the default authorities and no others.
    #[unsafe_ignore_trace]
    defaults: RefCell<Option<Rc<Authorities>>>,
    #[unsafe_ignore_trace]
    ticket_keys: RefCell<Zeroizing<[u8; TICKET_KEYS_SIZE]>>,
    bytes: ExternalBytes,
}

impl NativeValue for SecureContext {}

fn operation_failed(message: &str) -> CodedError {
    CodedError::new("ERR_CRYPTO_OPERATION_FAILED", message)
}

fn new_builder() -> Result<SslContextBuilder, ErrorStack> {
    let mut builder = SslContextBuilder::new(SslMethod::tls())?;
    builder.set_options(SslOptions::NO_SSLV3 | ALLOW_CLIENT_RENEGOTIATION);
    builder.set_mode(SslMode::RELEASE_BUFFERS | SslMode::ACCEPT_MOVING_WRITE_BUFFER);
    raw::stop_at_each_message(&mut builder);
    hooks::install(&mut builder)?;
    Ok(builder)
}

impl SecureContext {
    fn new() -> Result<This, ErrorStack> {
        let this = Self {
            builder: new_builder()?.into(),
            defaults: RefCell::default(),
            ticket_keys: Zeroizing::new([0; TICKET_KEYS_SIZE]).into(),
            bytes: ExternalBytes::new(EMPTY_SIZE),
        };
        let mut keys = Zeroizing::new([0; TICKET_KEYS_SIZE]);
        openssl::rand::rand_priv_bytes(&mut *keys)?;
        this.use_ticket_keys(&keys)?;
        Ok(Rc::new(this))
    }

    pub(crate) fn ssl_context(&self) -> Ref<'_, SslContextRef> {
        Ref::map(self.builder.borrow(), raw::built)
    }

    fn builder(&self) -> RefMut<'_, SslContextBuilder> {
        clear_errors();
        self.builder.borrow_mut()
    }

    /// Counts what OpenSSL makes of so many bytes of certificates or keys.
    fn count(&self, encoded_size: usize) {
        self.bytes.set(self.bytes.get() + 4 * encoded_size);
    }

    /// Node's keys are a name and 32 secret bytes. OpenSSL takes 64, which are their hash.
    fn use_ticket_keys(&self, keys: &[u8; TICKET_KEYS_SIZE]) -> Result<(), ErrorStack> {
        let mut expanded = Zeroizing::new([0; raw::TICKET_KEYS_SIZE]);
        expanded[..TICKET_NAME_SIZE].copy_from_slice(&keys[..TICKET_NAME_SIZE]);
        expanded[TICKET_NAME_SIZE..].copy_from_slice(&*Zeroizing::new(sha512(keys)));
        raw::set_ticket_keys(&mut self.builder(), &expanded)?;
        **self.ticket_keys.borrow_mut() = *keys;
        Ok(())
    }
}

fn set_ticket_keys(this: This, Secret(keys): Secret) -> Result<(), CodedError> {
    let wrong_size =
        |_| CodedError::type_error("ERR_INVALID_ARG_VALUE", "Session ticket keys must be a 48-byte buffer");
    let keys = keys.as_slice().try_into().map_err(wrong_size)?;
    this.use_ticket_keys(keys).map_err(|_| operation_failed("Failed to set ticket keys"))
}

/// An empty list leaves TLS 1.2 and earlier with no suite, which OpenSSL does but calls an error.
fn set_ciphers(this: This, CText(list): CText) -> Outcome {
    let outcome = this.builder().set_cipher_list(&list);
    if list.is_empty() { Ok(()) } else { Ok(outcome?) }
}

fn set_curves(this: This, CText(list): CText) -> Result<(), CodedError> {
    if list == "auto" {
        return Ok(());
    }
    this.builder().set_groups_list(&list).map_err(|_| operation_failed("Failed to set ECDH curve"))
}

/// With no `pem`, OpenSSL chooses. Returns the size of the prime, or nothing if `pem` holds none.
fn set_dh_parameters(this: This, pem: Option<OwnedBytes>) -> Result<Option<i32>, CodedError> {
    let refusal = |_| operation_failed("Error setting temp DH parameter");
    let Some(pem) = pem else {
        return raw::choose_dh_automatically(&mut this.builder()).map(|()| None).map_err(refusal);
    };
    let Ok(parameters) = Dh::params_from_pem(&pem.0) else { return Ok(None) };
    let bits = parameters.prime_p().num_bits();
    if bits < MIN_DH_BITS {
        return Err(CodedError::type_error("ERR_INVALID_ARG_VALUE", "DH parameter is less than 1024 bits"));
    }
    this.builder().set_tmp_dh(&parameters).map(|()| Some(bits)).map_err(refusal)
}

const VERSIONS: [(u16, SslVersion); 4] = [
    (0x301, SslVersion::TLS1),
    (0x302, SslVersion::TLS1_1),
    (0x303, SslVersion::TLS1_2),
    (0x304, SslVersion::TLS1_3),
];

fn set_version(
    number: u16,
    set: impl FnOnce(Option<SslVersion>) -> Result<(), ErrorStack>,
) -> Result<(), CodedError> {
    let version = VERSIONS.iter().find(|(known, _)| *known == number);
    version.and_then(|(_, version)| set(Some(*version)).ok()).ok_or_else(|| {
        CodedError::type_error("ERR_TLS_INVALID_PROTOCOL_VERSION", format!("{number} is not a TLS version"))
    })
}

fn version_number(version: Option<SslVersion>) -> u16 {
    VERSIONS.iter().find(|(_, known)| Some(*known) == version).map_or(0, |(number, _)| *number)
}

pub(crate) fn define(exports: &mut Exports<'_>) {
    let create = |context: &mut Context| -> JsResult<This> {
        prepare_openssl(context)?;
        SecureContext::new().map_err(|stack| OpensslError::from(stack).into_error(context))
    };
    // A name of any length, as one that OpenSSL takes.
    exports.function("toSessionIdContext", ["name"], |name: OwnedBytes| {
        sha512(&name.0)[..16].iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    });
    let class = exports
        .class("SecureContext", [], create)
        .method("setMinProto", ["version"], |this: This, number: u16| {
            set_version(number, |version| this.builder().set_min_proto_version(version))
        })
        .method("setMaxProto", ["version"], |this: This, number: u16| {
            set_version(number, |version| this.builder().set_max_proto_version(version))
        })
        .method("getMinProto", [], |this: This| version_number(this.builder().min_proto_version()))
        .method("getMaxProto", [], |this: This| version_number(this.builder().max_proto_version()))
        .method("setOptions", ["secureOptions"], |this: This, bits: i64| {
            // JavaScript's `|` makes a negative number of any set with `SSL_OP_ALL` in it.
            let bits = u64::try_from(bits).unwrap_or_else(|_| (bits as u32).into());
            this.builder().set_options(SslOptions::from_bits_retain(bits));
        })
        .method("setCiphers", ["ciphers"], set_ciphers)
        .method("setCipherSuites", ["ciphers"], |this: This, CText(list): CText| -> Outcome {
            Ok(this.builder().set_ciphersuites(&list)?)
        })
        .method("getCiphers", [], |this: This| raw::cipher_names(&this.builder()))
        .method("setSigalgs", ["sigalgs"], |this: This, CText(list): CText| -> Outcome {
            Ok(this.builder().set_sigalgs_list(&list)?)
        })
        .method("setECDHCurve", ["ecdhCurve"], set_curves)
        .method("setDHParam", ["dhparam"], set_dh_parameters)
        .method("setSessionIdContext", ["sessionIdContext"], |this: This, name: OwnedBytes| -> Outcome {
            Ok(this.builder().set_session_id_context(&name.0)?)
        })
        .method("setSessionTimeout", ["sessionTimeout"], |this: This, seconds: i32| {
            raw::set_session_timeout(&mut this.builder(), seconds);
        })
        .method("setTicketKeys", ["keys"], set_ticket_keys)
        .method("getTicketKeys", [], |this: This| Buffer(this.ticket_keys.borrow().to_vec()));
    trust::define(identity::define(class));
}
