import { Command } from 'commander';
import { addCheckCommand } from './queues-check';
import { addConvertCommand } from './queues-convert';
import { addDiffCommand } from './queues-diff';

export function addQueuesCommands(program: Command): void {
  const queues = program.command('queues').description('check, compare and convert queue layouts, with no Docker');
  addCheckCommand(queues);
  addDiffCommand(queues);
  addConvertCommand(queues);
}
