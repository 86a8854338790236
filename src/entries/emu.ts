export * from '../lib/emu';
