//! TLS from end to end. Each test runs a script of `tls/` against certificates that are made here.

use std::fs;
use std::path::Path;
use std::process::Command;

use rcgen::{
    BasicConstraints, CertificateParams, CertificateRevocationListParams, DnType, ExtendedKeyUsagePurpose,
    IsCa, Issuer, KeyIdMethod, KeyPair, RevokedCertParams, date_time_ymd,
};

type Authority = Issuer<'static, KeyPair>;

const REVOKED_SERIAL: u64 = 7;

/// Writes `<name>.pem` and `<name>.key`. With no `issuer`, the certificate signs itself.
fn issue(
    folder: &Path,
    name: &str,
    issuer: Option<&Authority>,
    adjust: fn(&mut CertificateParams),
) -> Authority {
    let mut params = CertificateParams::new(["localhost".into(), format!("{name}.test")]).unwrap();
    params.distinguished_name.push(DnType::CommonName, name);
    adjust(&mut params);
    let key = KeyPair::generate().unwrap();
    let certificate =
        issuer.map_or_else(|| params.self_signed(&key), |issuer| params.signed_by(&key, issuer)).unwrap();
    fs::write(folder.join(format!("{name}.pem")), certificate.pem()).unwrap();
    fs::write(folder.join(format!("{name}.key")), key.serialize_pem()).unwrap();
    Issuer::new(params, key)
}

fn revocation_list(issuer: &Authority) -> String {
    let (past, future) = (date_time_ymd(2020, 1, 1), date_time_ymd(2999, 1, 1));
    let revoked = RevokedCertParams {
        serial_number: REVOKED_SERIAL.into(),
        revocation_time: past,
        reason_code: None,
        invalidity_date: None,
    };
    let list = CertificateRevocationListParams {
        this_update: past,
        next_update: future,
        crl_number: 1.into(),
        issuing_distribution_point: None,
        revoked_certs: vec![revoked],
        key_identifier_method: KeyIdMethod::Sha256,
    };
    list.signed_by(issuer).unwrap().pem().unwrap()
}

fn make_certificates(folder: &Path) {
    let as_authority =
        |params: &mut CertificateParams| params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let root = issue(folder, "root", None, as_authority);
    let middle = issue(folder, "middle", Some(&root), as_authority);
    let server = issue(folder, "server", Some(&root), |_| {});
    let impostor =
        issue(folder, "impostor", None, |params| params.distinguished_name.push(DnType::CommonName, "root"));
    issue(folder, "other", Some(&root), |_| {});
    issue(folder, "deep", Some(&middle), |_| {});
    issue(folder, "self", None, as_authority);
    issue(folder, "forged", Some(&impostor), |_| {});
    issue(folder, "signed-by-leaf", Some(&server), |_| {});
    issue(folder, "expired", Some(&root), |params| params.not_after = date_time_ymd(2001, 1, 1));
    issue(folder, "early", Some(&root), |params| params.not_before = date_time_ymd(2999, 1, 1));
    issue(folder, "revoked", Some(&root), |params| params.serial_number = Some(REVOKED_SERIAL.into()));
    issue(folder, "client", Some(&root), |params| {
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth]
    });
    fs::write(folder.join("revocations.pem"), revocation_list(&root)).unwrap();
}

fn run(script: &str, environment: &[(&str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    make_certificates(folder.path());
    let output = Command::new(env!("CARGO_BIN_EXE_coil"))
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tls").join(script))
        .current_dir(&folder)
        .env_remove("NODE_EXTRA_CA_CERTS")
        .env_remove("NODE_USE_SYSTEM_CA")
        .env_remove("NODE_TLS_REJECT_UNAUTHORIZED")
        .envs(environment.iter().copied())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
}

#[test]
fn servers_are_verified_by_default() {
    run("verification.mjs", &[]);
}

#[test]
fn extra_authorities_come_from_the_environment() {
    run("extra-authorities.mjs", &[("NODE_EXTRA_CA_CERTS", "root.pem")]);
}

#[test]
fn bundled_roots_and_the_system_store_are_trusted_unless_a_flag_chooses() {
    run("default-trust.mjs", &[("SSL_CERT_FILE", "root.pem"), ("SSL_CERT_DIR", "none")]);
}

#[test]
fn a_resumed_session_skips_no_check() {
    run("resumption.mjs", &[]);
}

#[test]
fn callbacks_and_options_that_misbehave_end_only_their_socket() {
    run("bad-programs.mjs", &[]);
}

#[test]
fn damaged_bytes_never_become_data() {
    run("damage.mjs", &[]);
}

#[test]
fn servers_can_ask_for_client_certificates() {
    run("client-certificates.mjs", &[]);
}

#[test]
fn names_protocols_and_versions_are_negotiated() {
    run("negotiation.mjs", &[]);
}

#[test]
fn tls_runs_over_sockets_and_any_duplex() {
    run("transports.mjs", &[]);
}

#[test]
fn a_server_outlives_broken_handshakes() {
    run("bad-peers.mjs", &[]);
}

#[test]
fn https_and_fetch_run_on_tls() {
    run("https.mjs", &[("NODE_EXTRA_CA_CERTS", "root.pem")]);
}
