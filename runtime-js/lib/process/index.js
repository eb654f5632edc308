export { process as default } from 'native:process';
