// A GraphQL schema with asynchronous resolvers, variables, fragments, errors and introspection.
import { buildClientSchema, buildSchema, getIntrospectionQuery, graphql, printSchema } from 'graphql';

const schema = buildSchema(`
  enum Genre { NOVEL POETRY }
  type Book { title: String!, genre: Genre!, loans: Int }
  type Query { books(genre: Genre): [Book!]! }
`);
const books = [
  { title: 'Emma', genre: 'NOVEL', loans: async () => 3 },
  { title: 'Ariel', genre: 'POETRY', loans: () => Promise.reject(new Error('ledger is closed')) },
];
const rootValue = { books: ({ genre }) => books.filter((book) => !genre || book.genre === genre) };
const run = (source, variableValues) => graphql({ schema, source, rootValue, variableValues });

for (const result of [
  await run('query ($genre: Genre) { books(genre: $genre) { ...card } } fragment card on Book { title loans }', { genre: 'NOVEL' }),
  await run('{ books { loans } }'),
  await run('{ books { titel } }'),
]) console.log(JSON.stringify(result));
console.log(printSchema(buildClientSchema((await run(getIntrospectionQuery())).data)));
