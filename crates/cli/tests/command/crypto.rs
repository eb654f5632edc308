//! The flags, limits and diagnostics that bear on `node:crypto`.

use crate::{assert_mentions, coil};

#[test]
fn old_algorithms_need_the_legacy_provider() {
    let script = "try { crypto.createHash('md4').update('a').digest('hex') } catch (error) { error.code }";
    assert_eq!(coil(&["-p", script]).output, "ERR_OSSL_EVP_UNSUPPORTED\n");
    // From RFC 1320.
    let digest = "bde52cb31de33e46245e05fbdbd6fb24\n";
    assert_eq!(coil(&["--openssl-legacy-provider", "-p", script]).output, digest);
}

#[test]
fn private_keys_go_in_the_secure_heap() {
    let script = "const key = crypto.generateKeyPairSync('ed25519'); crypto.secureHeapUsed().used > 0";
    assert_eq!(coil(&["--secure-heap=16384", "-p", script]).output, "true\n");
    assert_mentions(&coil(&["--secure-heap=1000", "-p", script]).errors, &["must be a power of 2"]);
}

#[test]
fn keys_ciphers_and_work_space_count_against_the_memory_limit() {
    for script in [
        "for (const all = [], key = Buffer.alloc(1e6); all.length < 100; ) all.push(crypto.createSecretKey(key))",
        "for (const all = [], key = Buffer.alloc(32); all.length < 3e4; ) all.push(crypto.createCipheriv('aes-256-gcm', key, key))",
        "crypto.argon2Sync('argon2id', { message: '', nonce: '12345678', parallelism: 1, tagLength: 8, memory: 2 ** 17, passes: 1 })",
    ] {
        assert_eq!(coil(&["--max-memory=16", "-e", script]).code, Some(125), "{script}");
    }
}

#[test]
fn a_search_for_a_prime_that_cannot_exist_is_refused() {
    let run = coil(&["-e", "crypto.generatePrimeSync(64, { add: 4n, rem: 2n })"]);
    assert_mentions(&run.errors, &["ERR_OUT_OF_RANGE", "invalid options.rem"]);
}

#[test]
fn asynchronous_forms_are_jobs_under_nodes_names() {
    let script = "
        const { privateKey } = crypto.generateKeyPairSync('ed25519'), types = [], done = () => {};
        const hook = async_hooks.createHook({ init: (id, type) => types.push(type) }).enable();
        crypto.sign(null, 'a', privateKey, done);
        crypto.generateKeyPair('x25519', done);
        crypto.generatePrime(16, done);
        crypto.checkPrime(7n, done);
        hook.disable();
        types.join()";
    let types = "SIGNREQUEST,KEYPAIRGENREQUEST,RANDOMPRIMEREQUEST,CHECKPRIMEREQUEST\n";
    assert_eq!(coil(&["-p", script]).output, types);
}
