import { defineLazyExports } from '../../internal/lazy.js';

const CLASSES_BY_FILE = {
  readable: ['ReadableStream'],
  readers: ['ReadableStreamDefaultReader', 'ReadableStreamBYOBReader'],
  'byte-controller': ['ReadableStreamBYOBRequest', 'ReadableByteStreamController'],
  'value-feed': ['ReadableStreamDefaultController'],
  transform: ['TransformStream', 'TransformStreamDefaultController'],
  writable: ['WritableStream', 'WritableStreamDefaultWriter', 'WritableStreamDefaultController'],
  strategies: ['ByteLengthQueuingStrategy', 'CountQueuingStrategy'],
  text: ['TextEncoderStream', 'TextDecoderStream'],
  compression: ['CompressionStream', 'DecompressionStream'],
};

const web = {};
for (const [file, names] of Object.entries(CLASSES_BY_FILE))
  defineLazyExports(web, `stream/web/${file}.js`, names);

export default web;
