import { defineConfig } from 'vite';

// The worker awaits at its top level, which only a module can.
export default defineConfig({ worker: { format: 'es' } });
