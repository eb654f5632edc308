// Apollo Server running one query for each request. Needs `npm install` in ../programs. Prints its port.
process.env.NODE_ENV = 'production';
const load = require('node:module').createRequire(`${process.env.PROGRAMS ?? `${__dirname}/../programs`}/`);
const { ApolloServer, HeaderMap } = load('@apollo/server');
const { ApolloServerPluginUsageReportingDisabled } = load('@apollo/server/plugin/disabled');

const apollo = new ApolloServer({
  plugins: [ApolloServerPluginUsageReportingDisabled()],
  typeDefs: `
    type Order { id: ID!, cents: Int!, title: String! }
    type User { id: ID!, name: String!, orders(first: Int!): [Order!]! }
    type Query { user(id: ID!): User }`,
  resolvers: {
    Query: { user: async (_, { id }) => ({ id, name: `User ${id}` }) },
    User: {
      orders: async (_, { first }) => Array.from({ length: first }, (_, id) => ({ id, cents: id * 250 })),
    },
    Order: { title: ({ id }) => `Order ${id}` },
  },
});
const query = 'query ($id: ID!) { user(id: $id) { id name orders(first: 10) { id cents title } } }';

// The load is a plain GET, so this makes the POST that a client would send.
const server = require('node:http').createServer(async (request, response) => {
  const { status, headers, body } = await apollo.executeHTTPGraphQLRequest({
    httpGraphQLRequest: {
      method: 'POST',
      search: '',
      headers: new HeaderMap([['content-type', 'application/json']]),
      body: { query, variables: { id: request.url.split('/').at(-1) } },
    },
    context: async () => ({}),
  });
  response.statusCode = status ?? 200;
  for (const [name, value] of headers) response.setHeader(name, value);
  response.end(body.string);
});
apollo.start().then(() => server.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`)));
