//! Encrypting and decrypting with a secret key, piece by piece or at once.

use std::cell::RefCell;
use std::ffi::c_int;
use std::ptr;
use std::rc::Rc;

use boa_engine::builtins::array_buffer::Bytes;
use boa_gc::ExternalBytes;
use coil_core::codec::{self, Encoding};
use coil_core::native::{
    Buffer, CodedError, Context, Exports, IntoError, JsResult, JsValue, OwnedBytes, View, with_bytes,
};
use coil_core::plain_native_value;
use coil_core::resource::Kind;
use foreign_types::{ForeignType, ForeignTypeRef};
use openssl::cipher_ctx::CipherCtx;
use zeroize::Zeroize;

use super::cipher_kind::{CipherKind, Mode};
use super::error::{Failure, Outcome, check, int_length, is_yes};
use super::ffi;
use crate::secret::{SecretBuffer, SecretBytes, out_of_memory};

/// About what OpenSSL holds for a cipher that is under way.
const BYTES_PER_CIPHER: usize = 1200;

/// The most that one step writes beyond the size of its input: a block, or the overhead of wrapping.
const MOST_EXTRA_OUTPUT: usize = 32;

const FULL_TAG: usize = 16;

const NOT_AUTHENTIC: &str = "Unsupported state or unable to authenticate data";
const CANNOT_ADD: &str = "Trying to add data in unsupported state";

pub(super) fn define(exports: &mut Exports<'_>) {
    exports
        .class("Cipher", ["cipher", "encrypts", "key", "iv", "authTagLength"], Cipher::new)
        .method("update", ["data", "inputEncoding"], Cipher::update)
        .method("finish", [], Cipher::finish)
        .method("setPadding", ["autoPadding"], Cipher::set_padding)
        .method("addAssociatedData", ["buffer", "plaintextLength"], Cipher::add_associated_data)
        .method("setTag", ["buffer"], Cipher::set_tag)
        .method("tag", [], |this: Rc<Cipher>| this.tag.borrow().clone().map(Buffer));
    exports.function("cipherTakes", ["cipher", "keyLength", "ivLength"], takes_lengths);
    let parameters = ["cipher", "encrypts", "key", "iv", "data", "additionalData", "tagLength"];
    exports.job(Kind::Cipher, "crypto.cipher", parameters, transform_message);
}

fn invalid_iv() -> Failure {
    CodedError::type_error("ERR_CRYPTO_INVALID_IV", "Invalid initialization vector").into()
}

fn invalid_tag(message: String) -> Failure {
    CodedError::type_error("ERR_CRYPTO_INVALID_AUTH_TAG", message).into()
}

fn invalid_tag_length(length: usize) -> Failure {
    invalid_tag(format!("Invalid authentication tag length: {length}"))
}

/// Those of NIST SP 800-38D.
fn is_gcm_tag_length(length: usize) -> bool {
    matches!(length, 4 | 8 | 12..=16)
}

/// One message on its way through a cipher.
struct Run {
    state: CipherCtx,
    mode: Mode,
    encrypts: bool,
    /// How much longer than its input an update's output can be.
    slack: usize,
    /// GCM alone may learn it from the tag.
    tag_length: Option<usize>,
    has_tag: bool,
    longest_message: usize,
    /// CCM checks the tag in its one update, and Node reports the outcome at the end.
    was_authentic: Option<bool>,
}

impl Run {
    /// A run that has no key yet.
    fn of(kind: &CipherKind, encrypts: bool) -> Outcome<Self> {
        let (state, cipher) = (CipherCtx::new()?, kind.cipher());
        // SAFETY: both are valid, and null leaves the key and the IV for later.
        check(unsafe {
            ffi::EVP_CIPHER_CTX_set_flags(state.as_ptr(), ffi::EVP_CIPHER_CTX_FLAG_WRAP_ALLOW);
            ffi::EVP_CipherInit_ex(
                state.as_ptr(),
                cipher.as_ptr(),
                ptr::null_mut(),
                ptr::null(),
                ptr::null(),
                encrypts.into(),
            )
        })?;
        Ok(Self {
            state,
            mode: kind.mode,
            encrypts,
            slack: if cipher.block_size() > 1 || kind.mode == Mode::Wrap { MOST_EXTRA_OUTPUT } else { 0 },
            tag_length: None,
            has_tag: false,
            longest_message: c_int::MAX as usize - MOST_EXTRA_OUTPUT,
            was_authentic: None,
        })
    }

    fn start(name: &str, encrypts: bool, key: &[u8], iv: &[u8], tag_length: Option<usize>) -> Outcome<Self> {
        let kind = CipherKind::find(name)?;
        let mut run = Self::of(&kind, encrypts)?;
        if !run.set_iv_length(&kind, iv.len()) {
            return Err(invalid_iv());
        }
        if run.mode.has_tag() {
            run.set_tag_length(name, tag_length)?;
        }
        if !run.set_key_length(&kind, key.len()) {
            return Err(CodedError::range_error("ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length").into());
        }
        let iv = if iv.is_empty() { ptr::null() } else { iv.as_ptr() };
        // SAFETY: the key and the IV have the lengths that the state now expects.
        check(unsafe {
            ffi::EVP_CipherInit_ex(run.state.as_ptr(), ptr::null(), ptr::null_mut(), key.as_ptr(), iv, -1)
        })?;
        Ok(run)
    }

    /// `bytes` is null, or has room for `length`.
    fn control(&mut self, command: c_int, length: usize, bytes: *mut u8) -> bool {
        c_int::try_from(length).is_ok_and(|length| {
            // SAFETY: the state is valid, and each caller here keeps the rule above.
            is_yes(unsafe { ffi::EVP_CIPHER_CTX_ctrl(self.state.as_ptr(), command, length, bytes.cast()) })
        })
    }

    fn set_iv_length(&mut self, kind: &CipherKind, length: usize) -> bool {
        let is_usual = length == kind.cipher().iv_length();
        match self.mode {
            Mode::Gcm if is_usual => true,
            Mode::Gcm | Mode::Ocb | Mode::Ccm => {
                // CCM counts the message's length in the bytes of a block that the IV leaves.
                if self.mode == Mode::Ccm && matches!(length, 12 | 13) {
                    self.longest_message = (1 << (8 * (15 - length))) - 1;
                }
                length > 0 && self.control(ffi::EVP_CTRL_GCM_SET_IVLEN, length, ptr::null_mut())
            }
            Mode::ChaChaPoly | Mode::Wrap | Mode::Plain(_) => is_usual,
        }
    }

    fn set_key_length(&mut self, kind: &CipherKind, length: usize) -> bool {
        // SAFETY: the state is valid.
        let set = |length| is_yes(unsafe { ffi::EVP_CIPHER_CTX_set_key_length(self.state.as_ptr(), length) });
        length == kind.cipher().key_length()
            || (c_int::try_from(length).is_ok_and(set) && self.state.key_length() == length)
    }

    fn set_tag_length(&mut self, name: &str, length: Option<usize>) -> Outcome<()> {
        let length = match (length, self.mode) {
            (Some(length), _) => length,
            (None, Mode::Gcm) => return Ok(()),
            (None, Mode::ChaChaPoly) => FULL_TAG,
            (None, _) => return Err(invalid_tag(format!("authTagLength required for {name}"))),
        };
        let is_valid = match self.mode {
            Mode::Gcm => is_gcm_tag_length(length),
            _ => {
                (1..=FULL_TAG).contains(&length)
                    && self.control(ffi::EVP_CTRL_GCM_SET_TAG, length, ptr::null_mut())
            }
        };
        self.tag_length = Some(length);
        if is_valid { Ok(()) } else { Err(invalid_tag_length(length)) }
    }

    /// False if no tag can be set now.
    fn set_tag(&mut self, tag: &[u8]) -> Outcome<bool> {
        if !self.mode.has_tag() || self.encrypts || self.has_tag {
            return Ok(false);
        }
        if !self.tag_length.map_or(is_gcm_tag_length(tag.len()), |length| length == tag.len()) {
            return Err(invalid_tag_length(tag.len()));
        }
        self.has_tag = self.control(ffi::EVP_CTRL_GCM_SET_TAG, tag.len(), tag.as_ptr().cast_mut());
        Ok(self.has_tag)
    }

    fn check_length(&self, length: usize) -> Outcome<()> {
        match (length <= self.longest_message, self.mode) {
            (true, _) => Ok(()),
            (false, Mode::Ccm) => {
                Err(CodedError::range_error("ERR_CRYPTO_INVALID_MESSAGELEN", "Invalid message length").into())
            }
            (false, _) => Err(CodedError::range_error("ERR_OUT_OF_RANGE", "data is too big").into()),
        }
    }

    /// False if none can be added now.
    fn add_associated_data(&mut self, data: &[u8], message_length: Option<usize>) -> Outcome<bool> {
        let length = int_length(data, "buffer")?;
        let state = self.state.as_ptr();
        let announce = |start, length| {
            // SAFETY: with no output, it reads `length` bytes. With no input either, it only notes the length.
            is_yes(unsafe { ffi::EVP_CipherUpdate(state, ptr::null_mut(), &mut 0, start, length) })
        };
        if self.mode == Mode::Ccm {
            let missing = || {
                CodedError::type_error(
                    "ERR_MISSING_ARGS",
                    "options.plaintextLength required for CCM mode with AAD",
                )
            };
            let message_length = message_length.ok_or_else(missing)?;
            self.check_length(message_length)?;
            if !announce(ptr::null(), message_length as c_int) {
                return Ok(false);
            }
        }
        Ok(self.mode.has_tag() && announce(data.as_ptr(), length))
    }

    /// Gives the length of the output, which needs room for the input and the slack.
    fn update(&mut self, input: &[u8], output: &mut [u8]) -> Outcome<usize> {
        self.check_length(input.len())?;
        assert!(output.len() >= input.len() + self.slack);
        let mut written = 0;
        // SAFETY: the output has room, and the input's length fits, as checked above.
        let outcome = check(unsafe {
            ffi::EVP_CipherUpdate(
                self.state.as_ptr(),
                output.as_mut_ptr(),
                &mut written,
                input.as_ptr(),
                input.len() as c_int,
            )
        });
        if self.mode == Mode::Ccm && !self.encrypts {
            self.was_authentic = Some(outcome.is_ok() && self.was_authentic != Some(false));
            return Ok(if outcome.is_ok() { written as usize } else { 0 });
        }
        outcome.map_err(|error| error.or_message(CANNOT_ADD))?;
        Ok(written as usize)
    }

    /// The last of the output, and the tag if one was made.
    fn finish(mut self) -> Outcome<(SecretBuffer, Option<Vec<u8>>)> {
        let mut last = SecretBuffer::from(vec![0; MOST_EXTRA_OUTPUT]);
        let checks_tag = self.mode.has_tag() && !self.encrypts;
        if checks_tag && self.mode == Mode::Ccm && self.was_authentic.is_none() {
            self.update(&[], &mut last.0)?;
        }
        // OpenSSL would take ChaCha20-Poly1305 with no tag for authentic.
        if checks_tag && (!self.has_tag || self.was_authentic == Some(false)) {
            return Err(Failure::Plain(NOT_AUTHENTIC));
        }
        let mut written = 0;
        if self.was_authentic.is_none() {
            // SAFETY: the output has room for a block.
            let outcome = check(unsafe {
                ffi::EVP_CipherFinal_ex(self.state.as_ptr(), last.0.as_mut_ptr(), &mut written)
            });
            outcome.map_err(|error| {
                if checks_tag { Failure::Plain(NOT_AUTHENTIC) } else { error.or_message("Unsupported state") }
            })?;
        }
        last.0.truncate(written as usize);
        if !self.mode.has_tag() || !self.encrypts {
            return Ok((last, None));
        }
        let mut tag = vec![0; self.tag_length.unwrap_or(FULL_TAG)];
        self.state.tag(&mut tag)?;
        Ok((last, Some(tag)))
    }
}

/// Whether the cipher takes a key and an IV of these lengths.
fn takes_lengths(name: String, key_length: Option<usize>, iv_length: Option<usize>) -> Outcome<bool> {
    let kind = CipherKind::find(&name)?;
    let mut run = Run::of(&kind, true)?;
    Ok(key_length.is_none_or(|length| run.set_key_length(&kind, length))
        && iv_length.is_none_or(|length| run.set_iv_length(&kind, length)))
}

/// A whole message, with its tag at the end. Nothing comes of one that is not authentic.
fn transform_message(
    name: String,
    encrypts: bool,
    key: SecretBytes,
    iv: OwnedBytes,
    data: SecretBytes,
    associated: Option<OwnedBytes>,
    tag_length: Option<usize>,
) -> Outcome<SecretBuffer> {
    let mut run = Run::start(&name, encrypts, &key, &iv.0, tag_length)?;
    let given_tag_length = tag_length.filter(|_| !encrypts).unwrap_or(0);
    let (message, tag) = data.split_at(data.len().saturating_sub(given_tag_length));
    if given_tag_length > 0 && !run.set_tag(tag)? {
        return Err(Failure::Plain(NOT_AUTHENTIC));
    }
    if let Some(OwnedBytes(associated)) = associated
        && !run.add_associated_data(&associated, Some(message.len()))?
    {
        return Err(Failure::Plain(CANNOT_ADD));
    }
    let mut output = SecretBuffer::zeroed(message.len() + 2 * MOST_EXTRA_OUTPUT + FULL_TAG)?;
    let written = run.update(message, &mut output.0)?;
    let (last, tag) = run.finish()?;
    output.0.truncate(written);
    output.0.extend(last.0.iter().chain(tag.iter().flatten()));
    Ok(output)
}

/// What `Cipheriv` and `Decipheriv` hold.
struct Cipher {
    /// Empty once it is finished.
    run: RefCell<Option<Run>>,
    tag: RefCell<Option<Vec<u8>>>,
    size: RefCell<Option<ExternalBytes>>,
}

plain_native_value!(Cipher);

impl Cipher {
    fn new(
        name: String,
        encrypts: bool,
        key: SecretBytes,
        iv: Option<OwnedBytes>,
        tag_length: Option<usize>,
        context: &mut Context,
    ) -> JsResult<Rc<Self>> {
        let run = Run::start(&name, encrypts, &key, &iv.unwrap_or_default().0, tag_length);
        Ok(Rc::new(Self {
            run: Some(run.map_err(|error| error.into_error(context))?).into(),
            tag: RefCell::default(),
            size: Some(ExternalBytes::new(BYTES_PER_CIPHER)).into(),
        }))
    }

    /// Writes straight into the memory of the result, where the mode lets its size be known.
    fn transform(&self, input: &[u8]) -> Outcome<Bytes> {
        let mut run = self.run.borrow_mut();
        let run = run.as_mut().ok_or(Failure::Plain(CANNOT_ADD))?;
        run.check_length(input.len())?;
        let mut output = Bytes::zeroed(input.len() + run.slack).ok_or_else(out_of_memory)?;
        let outcome = run.update(input, &mut output);
        if matches!(outcome, Ok(written) if written == output.len()) {
            return Ok(output);
        }
        let exact = outcome.map(|written| Bytes::copy_of(&output[..written]));
        if !run.encrypts {
            output.zeroize();
        }
        exact
    }

    /// An encoding that is not known means UTF-8.
    fn update(
        self: Rc<Self>,
        data: JsValue,
        encoding: JsValue,
        context: &mut Context,
    ) -> JsResult<Outcome<Bytes>> {
        let Some(text) = data.as_string() else {
            return with_bytes(&data, "data", context, |bytes| self.transform(bytes));
        };
        let encoding = encoding.as_string().and_then(|name| Encoding::from_name(&name));
        Ok(self.transform(&codec::encoded(&text, encoding.unwrap_or_default())))
    }

    fn finish(self: Rc<Self>) -> Outcome<SecretBuffer> {
        let run =
            self.run.take().ok_or_else(|| CodedError::new("ERR_CRYPTO_INVALID_STATE", "Invalid state"))?;
        self.size.take();
        let (last, tag) = run.finish()?;
        self.tag.replace(tag);
        Ok(last)
    }

    /// This and the next two give false if it is too late or too early.
    fn set_padding(self: Rc<Self>, pads: bool) -> bool {
        self.run.borrow_mut().as_mut().map(|run| run.state.set_padding(pads)).is_some()
    }

    fn add_associated_data(self: Rc<Self>, data: View, message_length: Option<usize>) -> Outcome<bool> {
        let mut run = self.run.borrow_mut();
        run.as_mut().map_or(Ok(false), |run| data.read(|data| run.add_associated_data(data, message_length)))
    }

    fn set_tag(self: Rc<Self>, tag: View) -> Outcome<bool> {
        self.run.borrow_mut().as_mut().map_or(Ok(false), |run| tag.read(|tag| run.set_tag(tag)))
    }
}
