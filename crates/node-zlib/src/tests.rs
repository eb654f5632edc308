use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::codec::{Failure, Format, Settings, pump};

/// Each format, with the flush value that ends it.
const FORMATS: &[(Format, i32)] = &[
    (Format::Zlib, 4),
    (Format::Raw, 4),
    (Format::Gzip, 4),
    #[cfg(feature = "compression")]
    (Format::Brotli, 2),
    #[cfg(feature = "compression")]
    (Format::Zstd, 2),
];

fn settings(format: Format, compresses: bool) -> Settings {
    // Brotli's default quality is too slow for a test.
    let params = if format == Format::Brotli && compresses { vec![[1, 2]] } else { Vec::new() };
    Settings { format, compresses, window_bits: 15, level: -1, mem_level: 8, params, ..Settings::default() }
}

/// Feeds `input` in pieces of `piece` bytes, and takes at most `limit` bytes at a time, as a stream does.
fn convert(
    settings: &Settings,
    input: &[u8],
    finish: i32,
    piece: usize,
    limit: usize,
) -> Result<Vec<u8>, Failure> {
    let mut codec = settings.open()?;
    let mut output = Vec::new();
    for (mut rest, flush) in input.chunks(piece).map(|chunk| (chunk, 0)).chain([(&[][..], finish)]) {
        loop {
            let pumped = pump(&mut *codec, rest, flush, limit);
            pumped.failure.map_or(Ok(()), Err)?;
            rest = &rest[pumped.consumed..];
            output.extend_from_slice(&pumped.output);
            if pumped.output.len() < limit {
                break;
            }
        }
    }
    Ok(output)
}

fn any_format() -> impl Strategy<Value = (Format, i32)> {
    proptest::sample::select(FORMATS)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn data_survives_any_division_into_pieces(
        (format, finish) in any_format(),
        data in proptest::collection::vec(0u8..4, 0..3000),
        piece in 1usize..500,
        limit in 64usize..500,
    ) {
        let packed = convert(&settings(format, true), &data, finish, piece, limit).unwrap();
        prop_assert_eq!(convert(&settings(format, false), &packed, finish, piece, limit), Ok(data));
    }

    #[test]
    fn data_that_is_cut_off_is_an_error(
        (format, finish) in any_format(),
        data in proptest::collection::vec(any::<u8>(), 1..300),
        cut in any::<proptest::sample::Index>(),
    ) {
        let packed = convert(&settings(format, true), &data, finish, 512, 512).unwrap();
        let kept = 1 + cut.index(packed.len() - 1);
        prop_assert_eq!(convert(&settings(format, false), &packed[..kept], finish, 7, 64), Err(Failure::TRUNCATED));
    }
}

#[test]
fn output_stops_at_the_limit() {
    let packed = convert(&settings(Format::Gzip, true), &vec![0; 1 << 20], 4, 1 << 20, 1 << 20).unwrap();
    let pumped = pump(&mut *settings(Format::Gzip, false).open().unwrap(), &packed, 4, 100);
    assert_eq!(pumped.output.len(), 100);
    assert!(pumped.consumed < packed.len());
}
