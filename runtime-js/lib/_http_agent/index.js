import { Agent, globalAgents } from '../http/client/agent.js';

export default { Agent, globalAgent: globalAgents.http };
