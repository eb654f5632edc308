//! Runs a parser over pieces of input and writes down what it saw.

use coil_http::{Event, Head, Input, Kind, Options, ParseError, Parser};

#[derive(Debug, Default, PartialEq)]
pub struct Message {
    pub head: Head,
    pub headers: Vec<(Vec<u8>, Vec<u8>)>,
    pub body: Vec<u8>,
    /// `None` until the message is complete.
    pub trailers: Option<Vec<(Vec<u8>, Vec<u8>)>>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Transcript {
    pub messages: Vec<Message>,
    pub after_upgrade: Vec<u8>,
    pub error: Option<ParseError>,
}

impl Transcript {
    fn record(&mut self, event: Event<'_>, parser: &Parser) {
        let fields = || parser.fields().iter().map(|(name, value)| (name.to_vec(), value.to_vec())).collect();
        match event {
            Event::Head => {
                self.messages.push(Message {
                    head: parser.head().clone(),
                    headers: fields(),
                    ..Message::default()
                });
            }
            Event::Body(piece) => self.messages.last_mut().unwrap().body.extend(piece),
            Event::End => self.messages.last_mut().unwrap().trailers = Some(fields()),
        }
    }

    fn read<'a>(
        &mut self,
        mut parser: Parser,
        pieces: impl Iterator<Item = &'a [u8]>,
    ) -> Result<(), ParseError> {
        for piece in pieces {
            let mut input = Input::new(piece);
            while let Some(event) = parser.next(&mut input)? {
                self.record(event, &parser);
            }
            assert!(input.rest().is_empty() || parser.is_upgraded());
            self.after_upgrade.extend(input.rest());
        }
        if let Some(event) = parser.finish()? {
            self.record(event, &parser);
        }
        Ok(())
    }
}

pub fn parse<'a>(kind: Kind, options: Options, pieces: impl IntoIterator<Item = &'a [u8]>) -> Transcript {
    let mut transcript = Transcript::default();
    transcript.error = transcript.read(Parser::new(kind, options), pieces.into_iter()).err();
    transcript
}
