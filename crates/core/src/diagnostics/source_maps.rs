//! Gives frames the names and positions of the original source.

use std::path::Path;

use boa_engine::Context;
use boa_engine::host::MappedSource;
use coil_diagnostics::Frame;
use rustc_hash::FxHashMap;
use swc_sourcemap::{DecodedMap, SourceMap};
use url::Url;

use crate::context::ContextExt;
use crate::permission::Access;

/// How far from a function's start its name may be written, in code units.
const NAME_REACH: usize = 120;

/// Among a context's data once its script has turned source maps on.
pub struct SourceMapsWanted;

/// A line and a column, counted from 1.
type Position = (u32, u32);

struct Map {
    tokens: SourceMap,
    /// What the names of its sources are relative to.
    base: Url,
    /// By the generated name: where each function that has been seen starts, and its original name.
    functions: FxHashMap<String, Vec<(Position, String)>>,
}

/// By the generated file. A map that is missing or malformed counts as none.
#[derive(Default)]
pub(super) struct SourceMaps(FxHashMap<String, Option<Map>>);

impl SourceMaps {
    /// The original of `frame`, whose function starts at `start`, and the original start.
    pub(super) fn translate(
        &mut self,
        frame: &Frame,
        start: Position,
        source: &MappedSource,
        context: &Context,
    ) -> Option<(Frame, Position)> {
        let load = || Map::load(&frame.file, &source.map_url.to_std_string_lossy(), context);
        let map = self.0.entry(frame.file.clone()).or_insert_with(load).as_mut()?;
        let (file, (line, column)) = map.locate((frame.line, frame.column))?;
        let function = map.name_of(&frame.function, start, source).unwrap_or_else(|| frame.function.clone());
        let namesakes = map.functions.entry(frame.function.clone()).or_default();
        if namesakes.iter().all(|(known, _)| *known != start) {
            namesakes.push((start, function.clone()));
        }
        let start = map
            .locate(start)
            .filter(|(start_file, _)| *start_file == file)
            .map_or((1, 1), |(_, start)| start);
        Some((Frame { function, file, line, column }, start))
    }

    /// The same for a frame whose function's start is not known, as far as the functions seen so far tell.
    pub(super) fn translate_seen(&self, frame: &Frame) -> Option<Frame> {
        let map = self.0.get(&frame.file)?.as_ref()?;
        let position = (frame.line, frame.column);
        let (file, (line, column)) = map.locate(position)?;
        let namesakes = map.functions.get(&frame.function).into_iter().flatten();
        let nearest = namesakes.filter(|(start, _)| *start <= position).max_by_key(|(start, _)| *start);
        Some(Frame {
            function: nearest.map_or(&frame.function, |(_, name)| name).clone(),
            file,
            line,
            column,
        })
    }
}

impl Map {
    /// A map inside the source always counts: it is what `ts-node` and its like give in place of the file on disk.
    fn load(file: &str, reference: &str, context: &Context) -> Option<Self> {
        let module = Url::from_file_path(file).ok().or_else(|| file.parse().ok())?;
        let reads_files =
            context.options().modules.enable_source_maps || context.has_data::<SourceMapsWanted>();
        if !reads_files && !reference.starts_with("data:") {
            return None;
        }
        let (text, base) = read_source_map(&module, reference, context)?;
        let tokens = match swc_sourcemap::decode_slice(text.as_bytes()).ok()? {
            DecodedMap::Regular(map) => map,
            DecodedMap::Index(sections) => sections.flatten().ok()?,
            DecodedMap::Hermes(_) => return None,
        };
        Some(Self { tokens, base, functions: FxHashMap::default() })
    }

    fn locate(&self, (line, column): Position) -> Option<(String, Position)> {
        let (line, column) = (line.checked_sub(1)?, column.checked_sub(1)?);
        let token = self.tokens.lookup_token(line, column).filter(|token| token.get_dst_line() == line)?;
        let url = self.base.join(token.get_source()?).ok()?;
        let path = url.to_file_path().ok().filter(|_| url.scheme() == "file");
        let file = path.map_or_else(|| url.to_string(), |path| path.to_string_lossy().into_owned());
        Some((file, (token.get_src_line().saturating_add(1), token.get_src_col().saturating_add(1))))
    }

    /// What the map calls the place where the function's `name` is written.
    fn name_of(&self, name: &str, (line, column): Position, source: &MappedSource) -> Option<String> {
        let distance = find_name(name.rsplit([' ', '.']).next()?, source)?;
        let position = (line.checked_sub(1)?, column.checked_sub(1)?.checked_add_signed(distance)?);
        let token =
            self.tokens.lookup_token(position.0, position.1).filter(|token| token.get_dst() == position)?;
        Some(token.get_name()?.to_string())
    }
}

/// How far after the function's start its `name` is on that line: in its head, or else before it, as in `f = () => {}`.
fn find_name(name: &str, MappedSource { text, function_offset: start, .. }: &MappedSource) -> Option<i32> {
    let name: Vec<_> = name.encode_utf16().collect();
    let is_any_of = |unit: &u16, marks: &[u8]| marks.iter().any(|mark| u16::from(*mark) == *unit);
    let is_gap = |unit: &u16| {
        u8::try_from(*unit)
            .is_ok_and(|it| it.is_ascii() && !it.is_ascii_alphanumeric() && !b"_$#".contains(&it))
    };
    let is_name_at = |units: &[u16], at: usize| {
        units[at..].split(is_gap).next() == Some(&name[..]) && units[..at].last().is_none_or(is_gap)
    };
    if name.is_empty() {
        return None;
    }
    let after = text.slice(*start, text.len().min(start + NAME_REACH)).to_vec();
    let head = after.split(|unit| is_any_of(unit, b"({=\n")).next()?;
    let before = text.slice(start.saturating_sub(NAME_REACH), *start).to_vec();
    let line = before.rsplit(|unit| is_any_of(unit, b"\n")).next()?;
    // All that an arrow function has in its head is a parameter.
    let is_arrow = after.get(head.len()).is_some_and(|unit| is_any_of(unit, b"="));
    match (0..head.len()).find(|&at| !is_arrow && is_name_at(head, at)) {
        Some(at) => Some(at as i32),
        None => (0..line.len()).rfind(|&at| is_name_at(line, at)).map(|at| at as i32 - line.len() as i32),
    }
}

/// The text of the map that `module` names by `reference`, and what the names of its sources are relative to.
pub fn read_source_map(module: &Url, reference: &str, context: &Context) -> Option<(String, Url)> {
    let (bytes, base) = match reference.strip_prefix("data:") {
        Some(data) => (decode_data(data)?, module.clone()),
        None => {
            let url = module.join(reference).ok()?;
            (read(&url.to_file_path().ok()?, context)?, url)
        }
    };
    Some((encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.into_owned(), base))
}

/// The bytes of a `data:` URL, given without that scheme.
fn decode_data(data: &str) -> Option<Vec<u8>> {
    let (kind, body) = data.split_once(',')?;
    if kind.ends_with(";base64") {
        return base64_simd::forgiving_decode_to_vec(body.as_bytes()).ok();
    }
    Some(percent_encoding::percent_decode_str(body).collect())
}

/// A script names its map, so it must be allowed to read that. A pipe or a device would never end.
fn read(path: &Path, context: &Context) -> Option<Vec<u8>> {
    let is_allowed = context.settings().permissions.allows(Access::Read(path), &context.process().cwd());
    (is_allowed && path.is_file()).then(|| std::fs::read(path).ok())?
}
