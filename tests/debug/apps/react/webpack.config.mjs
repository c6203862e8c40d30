import ReactRefresh from '@pmmmwh/react-refresh-webpack-plugin';

const babel = {
  presets: [['@babel/preset-react', { runtime: 'automatic', development: true }]],
  plugins: ['react-refresh/babel'],
};

export default {
  mode: 'development',
  entry: './src/main.jsx',
  devtool: 'cheap-module-source-map',
  module: { rules: [{ test: /\.jsx$/, loader: 'babel-loader', options: babel }] },
  plugins: [new ReactRefresh({ overlay: false })],
  devServer: { static: 'webpack', proxy: [{ context: ['/api'], target: process.env.API_URL }] },
};
