//! Generated programs log on Coil what they logged on Node.

use coil_generator::Digests;

#[test]
fn generated_programs_agree_with_node() -> Result<(), Box<dyn std::error::Error>> {
    let seeds = Digests::of(env!("CARGO_BIN_EXE_coil").as_ref())?.differing_seeds()?;
    assert!(
        seeds.is_empty(),
        "seeds {seeds:?} differ; `cargo xtask generated --from SEED --count 1` shows how"
    );
    Ok(())
}
