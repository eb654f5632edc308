// Each client is given the address of a mock, and credentials that are good nowhere.
const crypto = require('node:crypto');
const { called, mock, text } = require('../support.cjs');

const credentials = { accessKeyId: 'dummy', secretAccessKey: 'dummy' };
const aws = (endpoint) => ({ endpoint, region: 'us-east-1', credentials, maxAttempts: 1 });
const events = { 'content-type': 'text/event-stream' };
const sent = ({ seen }) => seen.map(({ line, body }) => `${line} ${body}`);

module.exports = {
  async '@aws-sdk/client-sqs'({ SQS }) {
    const service = await mock({ MessageId: '1', MD5OfMessageBody: crypto.hash('md5', 'é') });
    const { MessageId } = await new SQS(aws(service.origin)).sendMessage({ QueueUrl: `${service.origin}/q`, MessageBody: 'é' });
    return [MessageId, service.seen[0].headers['x-amz-target']];
  },
  async '@aws-sdk/client-sts'({ STS }) {
    const service = await mock('<GetCallerIdentityResponse><GetCallerIdentityResult><Account>12</Account></GetCallerIdentityResult></GetCallerIdentityResponse>');
    return [(await new STS(aws(service.origin)).getCallerIdentity({})).Account, sent(service)];
  },
  async '@aws-sdk/client-secrets-manager'({ SecretsManager }) {
    const service = await mock((_, r) => ((r.statusCode = 400), { __type: 'ResourceNotFoundException', Message: 'none' }));
    return [await new SecretsManager(aws(service.origin)).getSecretValue({ SecretId: 'a' }).catch(String), sent(service)];
  },
  async 'aws-sdk'({ S3 }) {
    const service = await mock(({ line }) => (line.startsWith('GET') ? 'stored' : ''), { etag: '"1"' });
    const s3 = new S3({ ...aws(service.origin), s3ForcePathStyle: true });
    await s3.putObject({ Bucket: 'b', Key: 'é', Body: 'hi' }).promise();
    return [await text(s3.getObject({ Bucket: 'b', Key: 'é' }).createReadStream()), sent(service)];
  },
  async '@azure/storage-blob'({ BlobServiceClient, StorageSharedKeyCredential }) {
    const service = await mock((_, r) => ((r.statusCode = 201), ''), { etag: '"1"' });
    const client = new BlobServiceClient(`${service.origin}/dummy`, new StorageSharedKeyCredential('dummy', 'ZHVtbXk='));
    return [(await client.getContainerClient('c').getBlockBlobClient('a').upload('hi', 2)).etag, sent(service)];
  },
  async '@google-cloud/storage'({ Storage }) {
    const service = await mock(({ line }) => (line.includes('alt=media') ? 'stored' : { items: [{ name: 'a' }] }));
    const authClient = new (require('google-auth-library').OAuth2Client)();
    authClient.setCredentials({ access_token: 'dummy' });
    const [files] = await new Storage({ apiEndpoint: service.origin, projectId: 'dummy', authClient }).bucket('b').getFiles();
    return [`${await files[0].download({ validation: false })}`, sent(service)];
  },
  async 'google-auth-library'({ OAuth2Client }) {
    const service = await mock({ access_token: 'fresh', expires_in: 3600 });
    const client = new OAuth2Client({ clientId: 'dummy', clientSecret: 'dummy', endpoints: { oauth2TokenUrl: `${service.origin}/token` } });
    client.setCredentials({ refresh_token: 'dummy' });
    await client.request({ url: `${service.origin}/data` });
    return [sent(service), service.seen[1].headers.authorization];
  },
  async '@octokit/rest'({ Octokit }) {
    const service = await mock({ number: 1 });
    return [(await new Octokit({ baseUrl: service.origin, auth: 'dummy' }).issues.create({ owner: 'a', repo: 'b', title: 'é' })).data, sent(service)];
  },
  async stripe(Stripe) {
    const service = await mock({ id: 'cus_1' });
    const stripe = new Stripe('sk_test_dummy', { host: '127.0.0.1', port: service.port, protocol: 'http', telemetry: false });
    const header = stripe.webhooks.generateTestHeaderString({ payload: '{"id":1}', secret: 's' });
    return [await stripe.customers.create({ metadata: { a: 'é' } }), sent(service), stripe.webhooks.constructEvent('{"id":1}', header, 's')];
  },
  async openai({ OpenAI }) {
    const service = await mock('data: {"choices":[{"delta":{"content":"é"}}]}\n\ndata: [DONE]\n\n', events);
    const stream = await new OpenAI({ baseURL: service.origin, apiKey: 'dummy' }).chat.completions.create({ model: 'm', messages: [], stream: true });
    return [await Array.fromAsync(stream), sent(service)];
  },
  async '@anthropic-ai/sdk'({ Anthropic }) {
    const service = await mock('event: content_block_delta\ndata: {"type":"content_block_delta","delta":{"text":"é"}}\n\n', events);
    const stream = await new Anthropic({ baseURL: service.origin, apiKey: 'dummy' }).messages.create({ model: 'm', max_tokens: 1, messages: [], stream: true });
    return [await Array.fromAsync(stream), sent(service)];
  },
  async '@supabase/supabase-js'({ createClient }) {
    const service = await mock([{ id: 1 }]);
    return [(await createClient(service.origin, 'dummy').from('notes').select('id').eq('id', 1)).data, sent(service)];
  },
  async '@slack/web-api'({ WebClient }) {
    const service = await mock({ ok: true, ts: '1' });
    return [(await new WebClient('dummy', { slackApiUrl: `${service.origin}/` }).chat.postMessage({ channel: 'c', text: 'é' })).ts, sent(service)];
  },
  async '@sendgrid/mail'(mail) {
    const service = await mock();
    mail.setApiKey('SG.dummy');
    mail.client.setDefaultRequest('baseUrl', service.origin);
    return [(await mail.send({ to: 'a@example.com', from: 'b@example.com', subject: 's', text: 't' }))[0].statusCode, sent(service)];
  },
  async '@elastic/elasticsearch'({ Client }) {
    const service = await mock({ hits: { hits: [{ _id: '1' }] } }, { 'x-elastic-product': 'Elasticsearch' });
    return [await new Client({ node: service.origin, compression: true, enableMetaHeader: false }).search({ index: 'i', query: { match_all: {} } }), sent(service)];
  },
  async minio({ Client }) {
    const service = await mock('stored', { etag: '"1"' });
    const client = new Client({ endPoint: '127.0.0.1', port: service.port, useSSL: false, region: 'us-east-1', accessKey: 'dummy', secretKey: 'dummy' });
    return [await client.putObject('bucket', 'a', 'hi'), await text(await client.getObject('bucket', 'a')), sent(service)];
  },
  async dockerode(Docker) {
    const service = await mock([{ Id: 'c1' }]);
    return [await called((done) => new Docker({ protocol: 'http', host: '127.0.0.1', port: service.port }).listContainers({ all: true }, done)), sent(service)];
  },
};
