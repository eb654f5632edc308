//! Loops over text with the widest vector instructions that the processor has, which is learnt at run time.

/// The units that are tested at once. A shorter text is not worth a look at the processor.
const BLOCK: usize = 32;

/// Runs `work`, which is compiled a second time for AVX2. That reaches only what is inlined into it, so give the
/// closure `#[inline(always)]`.
#[inline]
pub fn widest<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has the feature.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// The number of units before the first for which `stops` holds. That should have no branch.
#[inline(always)]
pub fn count_until<U: Copy>(units: &[U], stops: impl Fn(U) -> bool + Copy) -> usize {
    // Many runs end at once, as a short string does in a long document.
    let near = &units[..units.len().min(8)];
    if let Some(at) = near.iter().position(|unit| stops(*unit)) {
        return at;
    }
    let skipped = if units.len() < BLOCK { near.len() } else { skip_blocks(units, stops) };
    units[skipped..].iter().position(|unit| stops(*unit)).map_or(units.len(), |at| skipped + at)
}

/// The number of units in the whole blocks before the first in which `stops` holds for one.
#[inline(never)]
pub fn skip_blocks<U: Copy>(units: &[U], stops: impl Fn(U) -> bool + Copy) -> usize {
    widest(
        #[inline(always)]
        move || {
            let mut skipped = 0;
            for block in units.as_chunks::<BLOCK>().0 {
                let mut any = 0;
                for unit in block {
                    any |= u8::from(stops(*unit));
                }
                if any != 0 {
                    break;
                }
                skipped += BLOCK;
            }
            skipped
        },
    )
}
