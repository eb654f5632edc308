// An evaluation says where it failed, and keeps to its time limit.
const { Session } = require('node:inspector');

const session = new Session();
session.connect();
for (const expression of ['1;\n  throw 5', '1;\n  a b', '\n(function f() {\n throw new Error("x") })()']) {
  session.post('Runtime.evaluate', { expression }, (_, { exceptionDetails }) => console.log(exceptionDetails.lineNumber, exceptionDetails.columnNumber));
}
session.post('Runtime.evaluate', { expression: 'for (;;);', timeout: 20 }, (error) => console.log(error.message));
