import { useState } from 'react';
import Button from './Button.jsx';

export default function App() {
  const [status, setStatus] = useState('Ready');
  const heading = 'Your orders';
  async function save() {
    const response = await fetch('/api/orders', { method: 'POST' });
    setStatus(response.ok ? 'Saved' : 'Could not save');
  }
  return (
    <main>
      <h1>{heading}</h1>
      <Button>Cancel</Button>
      <Button onClick={save}>Save</Button>
      <p>{status}</p>
      <div className="banner" style={{ width: 600 }}>
        Sale
      </div>
    </main>
  );
}
