import App from './App.jsx';

export default function Page() {
  return (
    <>
      <App />
      <footer>From the server</footer>
    </>
  );
}
