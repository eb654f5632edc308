//! HTTP/1.1 as a state machine over bytes. It knows no sockets and no JavaScript.
//!
//! [`Parser`] turns bytes, split in any way, into [`Event`]s. It refuses what Node's parser refuses,
//! with the same codes, and counts its limits in the same way. [`HeadWriter`] and [`write_chunk`] go
//! the other way.
//!
//! ```
//! use coil_http::{Event, Kind, Options, Parser};
//!
//! let mut parser = Parser::new(Kind::Request, Options::default());
//! let mut input = coil_http::Input::new(b"PUT /note HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi");
//!
//! assert_eq!(parser.next(&mut input)?, Some(Event::Head));
//! assert_eq!(parser.head().target, b"/note");
//! assert_eq!(parser.next(&mut input)?, Some(Event::Body(b"hi")));
//! assert_eq!(parser.next(&mut input)?, Some(Event::End));
//! assert_eq!(parser.next(&mut input)?, None);
//! # Ok::<(), coil_http::ParseError>(())
//! ```

mod chunks;
mod error;
mod field_block;
mod fields;
mod framing;
mod head;
mod input;
mod parser;
mod start_line;
mod syntax;
mod target;
mod writer;

pub use error::{ErrorKind, ParseError};
pub use fields::{Fields, Repetition};
pub use head::{Head, Kind, METHODS, Method, Version};
pub use input::Input;
pub use parser::{Event, Options, Parser};
pub use syntax::{is_field_value, is_token};
pub use writer::{DateCache, Delivery, HeadWriter, Outcome, TrailerWithoutChunks, write_chunk};
