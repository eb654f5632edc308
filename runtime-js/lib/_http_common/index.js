import { isFieldValue, isToken, methods } from 'native:http';
import { HTTPParser } from '../http/legacy-parser.js';
import { isLenient, parsers } from '../http/settings.js';
import { kIncomingMessage } from '../http/symbols.js';

export default {
  _checkInvalidHeaderChar: (value) => !isFieldValue(`${value}`),
  _checkIsHttpToken: (value) => isToken(`${value}`),
  chunkExpression: /\bchunked\b/i,
  continueExpression: /\b100-continue\b/i,
  CRLF: '\r\n',
  HTTPParser,
  isLenient,
  kIncomingMessage,
  methods: methods(),
  parsers,
};
