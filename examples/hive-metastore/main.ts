import { App, TerraformStack } from 'cdktf';
import { declareWarehouse } from './stack';

const app = new App();
declareWarehouse(new TerraformStack(app, 'dev'));
app.synth();
