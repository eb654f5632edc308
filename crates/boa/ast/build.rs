//! Stages the published source in `OUT_DIR`.

fn main() -> anyhow::Result<()> {
    coil_boa_stage::stage("boa_ast")
}
