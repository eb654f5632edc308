//! The order of the parts of a message, and of the messages on a connection.

use crate::chunks::ChunkLine;
use crate::error::{ErrorKind, ParseError, Result};
use crate::field_block::FieldBlock;
use crate::fields::Fields;
use crate::framing::{Extent, Framing};
use crate::head::{Head, Kind, Method};
use crate::input::{Allowance, Input};
use crate::start_line::StartLine;
use crate::syntax::is_line_break;

/// Limits and strictness.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// A head, or a block of trailers, must be smaller than this, without its punctuation.
    pub max_head_size: usize,
    /// Fields past this number still frame the message, but are not kept.
    pub max_fields: usize,
    /// Accepts bare line feeds, folded values and ambiguous framing, as `insecureHTTPParser` does.
    pub lenient: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { max_head_size: 16 * 1024, max_fields: 1000, lenient: false }
    }
}

/// A step through a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// [`Parser::head`] and [`Parser::fields`] describe a new message.
    Head,
    /// A piece of the body, without its chunk framing.
    Body(&'a [u8]),
    /// The message is complete, and [`Parser::fields`] gives its trailers.
    End,
}

#[derive(Clone, Copy, Debug)]
enum State {
    BetweenMessages,
    StartLine(StartLine),
    Headers,
    AfterHead,
    Counted(u64),
    ChunkLine(ChunkLine),
    ChunkData(u64),
    Trailers,
    UntilClose,
    Closed,
    Upgraded,
    Failed(ParseError),
}

/// Parses the messages that travel one way on one connection.
#[derive(Debug)]
pub struct Parser {
    kind: Kind,
    options: Options,
    state: State,
    head: Head,
    block: FieldBlock,
    allowance: Allowance,
}

impl Parser {
    /// A parser at the start of a connection.
    pub fn new(kind: Kind, options: Options) -> Self {
        Self {
            kind,
            options,
            state: State::BetweenMessages,
            head: Head::default(),
            block: FieldBlock::default(),
            allowance: Allowance(options.max_head_size),
        }
    }

    /// Which messages this parses.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The head of the current message.
    pub fn head(&self) -> &Head {
        &self.head
    }

    /// The headers after [`Event::Head`], and the trailers after [`Event::End`].
    pub fn fields(&self) -> Fields<'_> {
        self.block.fields()
    }

    /// Whether a message has begun and not ended.
    pub fn is_in_message(&self) -> bool {
        !matches!(self.state, State::BetweenMessages | State::Closed | State::Upgraded)
    }

    /// Whether the connection has left HTTP, so that the rest of the input belongs to another protocol.
    pub fn is_upgraded(&self) -> bool {
        matches!(self.state, State::Upgraded)
    }

    /// After [`Event::Head`]: the message has no body whatever it says, as in the answer to `HEAD`.
    pub fn skip_body(&mut self) {
        self.state = State::Counted(0);
    }

    /// After [`Event::Head`]: whether the connection leaves HTTP when this message ends.
    pub fn set_upgrade(&mut self, upgrade: bool) {
        self.head.upgrade = upgrade;
    }

    /// Parses up to the next event. `None` means that more input is needed, or that the connection is
    /// [upgraded](Self::is_upgraded).
    ///
    /// # Errors
    /// When the bytes are not HTTP or pass a limit. Every later call fails in the same way.
    pub fn next<'a>(&mut self, input: &mut Input<'a>) -> Result<Option<Event<'a>>> {
        self.advance(input).inspect_err(|&error| self.state = State::Failed(error))
    }

    /// Takes the end of the input, which gives [`Event::End`] for a body that runs until then.
    ///
    /// # Errors
    /// When any other message is incomplete.
    pub fn finish(&mut self) -> Result<Option<Event<'static>>> {
        match self.state {
            State::UntilClose => {
                self.block.clear();
                self.state = State::Closed;
                Ok(Some(Event::End))
            }
            State::BetweenMessages | State::Closed | State::Upgraded | State::Failed(_) => Ok(None),
            _ => ErrorKind::InvalidEofState.because("Invalid EOF state"),
        }
    }

    fn advance<'a>(&mut self, input: &mut Input<'a>) -> Result<Option<Event<'a>>> {
        let (kind, lenient) = (self.kind, self.options.lenient);
        loop {
            self.state = match &mut self.state {
                State::Failed(error) => return Err(*error),
                State::AfterHead => self.body_state()?,
                State::Counted(0) => {
                    self.block.clear();
                    return Ok(Some(self.end_message()));
                }
                State::ChunkData(0) => State::ChunkLine(ChunkLine::AFTER_DATA),
                State::Upgraded => return Ok(None),
                _ if input.rest().is_empty() => return Ok(None),

                State::BetweenMessages | State::Closed if input.peek().is_some_and(is_line_break) => {
                    input.take_while(is_line_break);
                    continue;
                }
                State::Closed => {
                    return ErrorKind::ClosedConnection.because("Data after `Connection: close`");
                }
                State::BetweenMessages => self.begin_message(),
                State::StartLine(line) => {
                    if !line.read(input, &mut self.head, &mut self.allowance, kind, lenient)? {
                        return Ok(None);
                    }
                    State::Headers
                }
                State::Headers => {
                    if !self.block.read(input, &mut self.allowance, kind, &self.options)? {
                        return Ok(None);
                    }
                    self.block.framing.describe(&mut self.head, kind);
                    self.state = State::AfterHead;
                    return Ok(Some(Event::Head));
                }
                State::Counted(left) | State::ChunkData(left) => {
                    let piece = input.take(usize::try_from(*left).unwrap_or(usize::MAX));
                    *left -= piece.len() as u64;
                    return Ok(Some(Event::Body(piece)));
                }
                State::UntilClose => return Ok(Some(Event::Body(input.take(usize::MAX)))),
                State::ChunkLine(line) => match line.read(input, lenient)? {
                    None => return Ok(None),
                    Some(0) => {
                        self.begin_block();
                        self.block.expect_trailers();
                        State::Trailers
                    }
                    Some(size) => State::ChunkData(size),
                },
                State::Trailers => {
                    let is_complete = self.block.read(input, &mut self.allowance, kind, &self.options)?;
                    return Ok(is_complete.then(|| self.end_message()));
                }
            };
        }
    }

    fn begin_block(&mut self) {
        self.block.clear();
        self.allowance = Allowance(self.options.max_head_size);
    }

    fn begin_message(&mut self) -> State {
        self.begin_block();
        self.block.framing = Framing::default();
        self.head.target.clear();
        self.head.reason.clear();
        State::StartLine(StartLine::new(self.kind))
    }

    fn body_state(&self) -> Result<State> {
        if self.kind == Kind::Request && self.head.method == Method::CONNECT {
            return Ok(State::Counted(0));
        }
        Ok(match self.block.framing.extent(&self.head, self.kind, self.options.lenient)? {
            Extent::Length(length) => State::Counted(length),
            Extent::Chunks => State::ChunkLine(ChunkLine::FIRST),
            Extent::UntilClose => State::UntilClose,
        })
    }

    fn end_message(&mut self) -> Event<'static> {
        // An interim response says nothing of the connection: the final one is still to come.
        let is_interim = self.kind == Kind::Response && (100..200).contains(&self.head.status);
        self.state = if self.head.upgrade {
            State::Upgraded
        } else if self.head.keep_alive || is_interim || self.options.lenient {
            State::BetweenMessages
        } else {
            State::Closed
        };
        Event::End
    }
}
