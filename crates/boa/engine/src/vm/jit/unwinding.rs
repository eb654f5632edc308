//! Lets a panic, or a backtrace, pass through machine code.
//!
//! All of it has one rule: `r15` points at what the stub `enter` has pushed, however many calls lie above that.

unsafe extern "C" {
    fn __register_frame(entry: *const u8);
    fn __deregister_frame(entry: *const u8);
}

const DEFINE_FRAME_ADDRESS: u8 = 0x0c;
/// Plus a register's number. Then follows how many words below the frame's address it was saved.
const SAVED: u8 = 0x80;
const RETURN_ADDRESS: u8 = 16;
const R15: u8 = 15;
/// DWARF's numbers for what `enter` finds on the stack and pushes: `rbp`, `rbx`, and `r12` to `r15`.
const PUSHED: [u8; 7] = [RETURN_ADDRESS, 6, 3, 12, 13, 14, R15];
/// The first entry of the table, which describes no code.
const COMMON_BYTES: usize = 32;

#[repr(C, align(8))]
struct Table {
    common: [u8; COMMON_BYTES],
    len: u32,
    distance_to_common: u32,
    start: usize,
    bytes: usize,
    end: u32,
}

/// An `.eh_frame` section that the system's unwinder knows of.
pub(super) struct Registration(Box<Table>);

impl Registration {
    pub(super) fn new(start: usize, bytes: usize) -> Self {
        let (version, code_factor, minus_eight) = (1, 1, 0x78);
        let mut common = vec![COMMON_BYTES as u8 - 4, 0, 0, 0, 0, 0, 0, 0];
        common.extend([version, 0, code_factor, minus_eight, RETURN_ADDRESS]);
        common.extend([DEFINE_FRAME_ADDRESS, R15, 8 * (PUSHED.len() as u8 + 1)]);
        common.extend(PUSHED.into_iter().zip(1..).flat_map(|(register, depth)| [SAVED + register, depth]));
        let common = std::array::from_fn(|index| common.get(index).copied().unwrap_or(0));
        let distance_to_common = COMMON_BYTES as u32 + 4;
        let this = Self(Box::new(Table { common, len: 20, distance_to_common, start, bytes, end: 0 }));
        // SAFETY: the table is well formed, and stays in its box until it is deregistered.
        unsafe { __register_frame(this.entry()) };
        this
    }

    fn entry(&self) -> *const u8 {
        std::ptr::from_ref(&*self.0).cast::<u8>().wrapping_add(COMMON_BYTES)
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        // SAFETY: `new` registered it.
        unsafe { __deregister_frame(self.entry()) };
    }
}
