//! A set of nodes that numbers its members, in about a fortieth of the memory that they lie in.

use rustc_hash::FxHashMap;

const WORDS: usize = 64;
const KEYS_PER_CHUNK: u64 = WORDS as u64 * u64::BITS as u64;

/// A bit for each of a run of keys.
struct Chunk {
    words: [u64; WORDS],
    /// How many members come before each word, once the set is sorted.
    before: [u32; WORDS],
}

#[derive(Default)]
pub(crate) struct KeySet {
    chunks: FxHashMap<u64, Box<Chunk>>,
}

/// The chunk of a key, the word in that, and the bit in that.
fn place(key: u64) -> (u64, usize, u64) {
    (key / KEYS_PER_CHUNK, (key % KEYS_PER_CHUNK / 64) as usize, 1 << (key % 64))
}

impl KeySet {
    /// Tells whether the key is new.
    pub(crate) fn insert(&mut self, key: u64) -> bool {
        let (chunk, word, bit) = place(key);
        let empty = || Box::new(Chunk { words: [0; WORDS], before: [0; WORDS] });
        let word = &mut self.chunks.entry(chunk).or_insert_with(empty).words[word];
        std::mem::replace(word, *word | bit) & bit == 0
    }

    pub(super) fn sort(mut self) -> SortedKeys {
        let mut order: Vec<_> = self.chunks.keys().copied().collect();
        order.sort_unstable();
        let mut len = 0;
        for number in &order {
            let Some(chunk) = self.chunks.get_mut(number) else { continue };
            for (word, before) in chunk.words.iter().zip(&mut chunk.before) {
                *before = len;
                len += word.count_ones();
            }
        }
        SortedKeys { set: self, order, len: len as usize }
    }
}

#[derive(Default)]
pub(super) struct SortedKeys {
    set: KeySet,
    order: Vec<u64>,
    len: usize,
}

impl SortedKeys {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// How many members are smaller than `key`, if that is one.
    pub(super) fn index_of(&self, key: u64) -> Option<usize> {
        let (chunk, word, bit) = place(key);
        let chunk = self.set.chunks.get(&chunk)?;
        let (bits, before) = (chunk.words[word], chunk.before[word]);
        (bits & bit != 0).then(|| (before + (bits & (bit - 1)).count_ones()) as usize)
    }

    /// The members, from the smallest.
    pub(super) fn iter(&self) -> impl Iterator<Item = u64> {
        let words = self
            .order
            .iter()
            .flat_map(|number| (number * KEYS_PER_CHUNK..).step_by(64).zip(self.set.chunks[number].words));
        words.flat_map(|(first, bits)| {
            let rests = std::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| first + u64::from(rest.trailing_zeros()))
        })
    }
}
