//! The hash functions, under OpenSSL's names, with what is built on each.

use coil_core::native::{CodedError, Context, FromArg, IntoError, JsResult, JsValue};
use hkdf::{GenericHkdf, HmacImpl};
use hmac::{Hmac, SimpleHmac};
use sha2::digest::{ExtendableOutput, FixedOutput, KeyInit, Update};

/// A hash or an HMAC that is under way.
pub(super) trait Hasher {
    fn absorb(&mut self, data: &[u8]);

    /// Only an extendable function heeds `length`. Only OpenSSL's can fail.
    fn finish(self: Box<Self>, length: usize) -> Option<Vec<u8>>;

    fn duplicate(&self) -> Box<dyn Hasher>;
}

struct Fixed<H>(H);

impl<H: Update + FixedOutput + Clone + 'static> Hasher for Fixed<H> {
    fn absorb(&mut self, data: &[u8]) {
        self.0.update(data);
    }

    fn finish(self: Box<Self>, _: usize) -> Option<Vec<u8>> {
        Some(self.0.finalize_fixed().to_vec())
    }

    fn duplicate(&self) -> Box<dyn Hasher> {
        Box::new(Self(self.0.clone()))
    }
}

struct Extendable<H>(H);

impl<H: Update + ExtendableOutput + Clone + 'static> Hasher for Extendable<H> {
    fn absorb(&mut self, data: &[u8]) {
        self.0.update(data);
    }

    fn finish(self: Box<Self>, length: usize) -> Option<Vec<u8>> {
        let mut output = vec![0; length];
        self.0.finalize_xof_into(&mut output);
        Some(output)
    }

    fn duplicate(&self) -> Box<dyn Hasher> {
        Box::new(Self(self.0.clone()))
    }
}

type Pbkdf2 = fn(password: &[u8], salt: &[u8], rounds: u32, key: &mut [u8]) -> Option<()>;
type Hkdf = fn(material: &[u8], salt: &[u8], info: &[u8], key: &mut [u8]) -> Option<()>;

/// What needs an HMAC. Each gives `None` for a length that it cannot take.
pub(super) struct Keyed {
    pub(super) hmac: fn(key: &[u8]) -> Option<Box<dyn Hasher>>,
    pub(super) pbkdf2: Pbkdf2,
    pub(super) hkdf: Hkdf,
}

pub(super) struct Algorithm {
    /// What `getHashes` lists.
    pub(super) names: &'static [&'static str],
    /// Other spellings that OpenSSL takes.
    pub(super) aliases: &'static [&'static str],
    /// In bytes. For an extendable function, the default.
    pub(super) size: usize,
    pub(super) start: fn() -> Box<dyn Hasher>,
    /// An extendable function has none.
    pub(super) keyed: Option<Keyed>,
}

impl Algorithm {
    const fn fixed<H, M>(
        size: usize,
        names: &'static [&'static str],
        aliases: &'static [&'static str],
    ) -> Self
    where
        H: Update + FixedOutput + Default + Clone + 'static,
        M: Update + FixedOutput + KeyInit + HmacImpl + Clone + 'static,
    {
        let keyed = Keyed {
            hmac: |key| Some(Box::new(Fixed(<M as KeyInit>::new_from_slice(key).ok()?))),
            pbkdf2: |password, salt, rounds, key| pbkdf2::pbkdf2::<M>(password, salt, rounds, key).ok(),
            hkdf: |material, salt, info, key| {
                GenericHkdf::<M>::new(Some(salt), material).expand(info, key).ok()
            },
        };
        Self { names, aliases, size, start: || Box::new(Fixed(H::default())), keyed: Some(keyed) }
    }

    const fn extendable<H>(
        size: usize,
        names: &'static [&'static str],
        aliases: &'static [&'static str],
    ) -> Self
    where
        H: Update + ExtendableOutput + Default + Clone + 'static,
    {
        Self { names, aliases, size, start: || Box::new(Extendable(H::default())), keyed: None }
    }

    /// The name by which Node reports it, which OpenSSL also knows.
    pub(super) fn name(&self) -> &'static str {
        self.names[0]
    }

    pub(super) fn find(name: &str) -> Option<&'static Self> {
        let is_named = |known: &&str| known.eq_ignore_ascii_case(name);
        Self::all(|algorithm| algorithm.names.iter().chain(algorithm.aliases).any(is_named)).next()
    }

    fn all(wanted: impl Fn(&Self) -> bool + Copy) -> impl Iterator<Item = &'static Self> {
        let found = ALGORITHMS.iter().filter(move |algorithm| wanted(algorithm));
        #[cfg(feature = "openssl")]
        let found = found.chain(crate::ossl::hashes::available(wanted));
        found
    }
}

macro_rules! fixed {
    ($mac:ident<$hash:ty>, $size:literal, $names:expr, $aliases:expr) => {
        Algorithm::fixed::<$hash, $mac<$hash>>($size, &$names, &$aliases)
    };
}

/// The most used come first.
#[rustfmt::skip]
static ALGORITHMS: [Algorithm; 17] = [
    fixed!(Hmac<sha2::Sha256>, 32, ["sha256", "RSA-SHA256", "sha256WithRSAEncryption"], ["sha-256", "sha2-256"]),
    fixed!(Hmac<sha1::Sha1>, 20, ["sha1", "RSA-SHA1", "RSA-SHA1-2", "sha1WithRSAEncryption", "ssl3-sha1"], ["sha-1", "dss1"]),
    fixed!(Hmac<md5::Md5>, 16, ["md5", "RSA-MD5", "md5WithRSAEncryption", "ssl3-md5"], []),
    fixed!(Hmac<sha2::Sha512>, 64, ["sha512", "RSA-SHA512", "sha512WithRSAEncryption"], ["sha-512", "sha2-512"]),
    fixed!(Hmac<sha2::Sha384>, 48, ["sha384", "RSA-SHA384", "sha384WithRSAEncryption"], ["sha-384", "sha2-384"]),
    fixed!(Hmac<sha2::Sha224>, 28, ["sha224", "RSA-SHA224", "sha224WithRSAEncryption"], ["sha-224", "sha2-224"]),
    fixed!(Hmac<sha2::Sha512_224>, 28, ["sha512-224", "RSA-SHA512/224", "sha512-224WithRSAEncryption"], ["sha-512/224", "sha2-512/224"]),
    fixed!(Hmac<sha2::Sha512_256>, 32, ["sha512-256", "RSA-SHA512/256", "sha512-256WithRSAEncryption"], ["sha-512/256", "sha2-512/256"]),
    fixed!(Hmac<ripemd::Ripemd160>, 20, ["ripemd160", "RSA-RIPEMD160", "ripemd", "ripemd160WithRSA", "rmd160"], ["ripemd-160"]),
    fixed!(SimpleHmac<sha3::Sha3_224>, 28, ["sha3-224", "RSA-SHA3-224", "id-rsassa-pkcs1-v1_5-with-sha3-224"], []),
    fixed!(SimpleHmac<sha3::Sha3_256>, 32, ["sha3-256", "RSA-SHA3-256", "id-rsassa-pkcs1-v1_5-with-sha3-256"], []),
    fixed!(SimpleHmac<sha3::Sha3_384>, 48, ["sha3-384", "RSA-SHA3-384", "id-rsassa-pkcs1-v1_5-with-sha3-384"], []),
    fixed!(SimpleHmac<sha3::Sha3_512>, 64, ["sha3-512", "RSA-SHA3-512", "id-rsassa-pkcs1-v1_5-with-sha3-512"], []),
    fixed!(SimpleHmac<blake2::Blake2b512>, 64, ["blake2b512"], ["blake2b-512"]),
    fixed!(SimpleHmac<blake2::Blake2s256>, 32, ["blake2s256"], ["blake2s-256"]),
    Algorithm::extendable::<shake::Shake128>(16, &["shake128"], &["shake-128"]),
    Algorithm::extendable::<shake::Shake256>(32, &["shake256"], &["shake-256"]),
];

pub(super) fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = Algorithm::all(|_| true).flat_map(|algorithm| algorithm.names).copied().collect();
    names.sort_unstable();
    names
}

impl FromArg for &'static Algorithm {
    fn from_arg(value: &JsValue, name: &str, context: &mut Context) -> JsResult<Self> {
        let name = String::from_arg(value, name, context)?;
        let unknown =
            || CodedError::type_error("ERR_CRYPTO_INVALID_DIGEST", format!("Invalid digest: {name}"));
        Algorithm::find(&name).ok_or_else(|| unknown().into_error(context))
    }
}
