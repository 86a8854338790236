export * from '../lib/games';
