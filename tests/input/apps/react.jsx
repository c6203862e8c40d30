// Radix menus, selects, dialogs and sliders, react-hook-form, a virtualised list and dnd-kit.

import { DndContext } from '@dnd-kit/core';
import { SortableContext, arrayMove, useSortable } from '@dnd-kit/sortable';
import * as Checkbox from '@radix-ui/react-checkbox';
import * as Dialog from '@radix-ui/react-dialog';
import * as Menu from '@radix-ui/react-dropdown-menu';
import * as Select from '@radix-ui/react-select';
import * as Slider from '@radix-ui/react-slider';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { useForm } from 'react-hook-form';

const log = text => window.log.push(text);
const STYLE = `
  [role=menu], [role=listbox], [role=dialog] { background: white; border: 1px solid }
  [role=menu][data-state=open], [role=dialog][data-state=open] { animation: enter .1s }
  [role=menu][data-state=closed], [role=dialog][data-state=closed] { animation: leave .1s }
  @keyframes enter { from { opacity: 0; scale: .8 } }
  @keyframes leave { to { opacity: 0 } }`;

function SignUp() {
  const { register, handleSubmit, formState } = useForm({ mode: 'onBlur' });
  return (
    <form noValidate onSubmit={handleSubmit(data => log(`${data.email},${data.name}`))}>
      <input aria-label="Email" {...register('email', { pattern: /@/ })} />
      {formState.errors.email && <p role="alert">Not an email address</p>}
      <input aria-label="Name" {...register('name', { required: true })} />
      <button>Sign up</button>
    </form>
  );
}

function Actions() {
  return (
    <Menu.Root>
      <Menu.Trigger>Actions</Menu.Trigger>
      <Menu.Portal>
        <Menu.Content>
          <Menu.Item onSelect={() => log('rename')}>Rename</Menu.Item>
          <Menu.Item onSelect={() => log('archive')}>Archive</Menu.Item>
          <Menu.Sub>
            <Menu.SubTrigger>Share</Menu.SubTrigger>
            <Menu.SubContent>
              <Menu.Item onSelect={() => log('link')}>By link</Menu.Item>
            </Menu.SubContent>
          </Menu.Sub>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}

function Settings() {
  const [title, setTitle] = useState('Untitled');
  return (
    <Dialog.Root>
      <Dialog.Trigger>Settings</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay style={{ position: 'fixed', inset: 0, background: '#0005' }} />
        <Dialog.Content aria-describedby={undefined} style={{ position: 'fixed', inset: '25%' }}>
          <Dialog.Title>Project settings</Dialog.Title>
          <input
            aria-label="Title"
            value={title}
            onChange={event => setTitle(event.target.value)}
          />
          <Select.Root defaultValue="Apple" onValueChange={log}>
            <Select.Trigger aria-label="Fruit">
              <Select.Value />
            </Select.Trigger>
            <Select.Portal>
              <Select.Content>
                <Select.Viewport>
                  {['Apple', 'Fig', 'Pear'].map(fruit => (
                    <Select.Item key={fruit} value={fruit}>
                      <Select.ItemText>{fruit}</Select.ItemText>
                    </Select.Item>
                  ))}
                </Select.Viewport>
              </Select.Content>
            </Select.Portal>
          </Select.Root>
          <Checkbox.Root aria-label="Public" onCheckedChange={on => log(`public:${on}`)}>
            ✓
          </Checkbox.Root>
          <Dialog.Close onClick={() => log(title)}>Done</Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Volume() {
  const track = { position: 'relative', display: 'flex', width: 200, height: 20 };
  return (
    <div style={{ display: 'flex', gap: 50 }}>
      <Slider.Root
        defaultValue={[10]}
        step={5}
        style={track}
        onValueCommit={([value]) => (window.volume = value)}
      >
        <Slider.Thumb aria-label="Volume" style={{ display: 'block', width: 20, height: 20 }} />
      </Slider.Root>
      <span>Loudest</span>
    </div>
  );
}

function Rows() {
  const box = useRef(null);
  const rows = useVirtualizer({
    count: 10000,
    getScrollElement: () => box.current,
    estimateSize: () => 30,
  });
  return (
    <div id="rows" ref={box} style={{ height: 120, overflow: 'auto' }}>
      <div style={{ height: rows.getTotalSize(), position: 'relative' }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <button
            key={index}
            style={{ position: 'absolute', translate: `0 ${start}px` }}
            onClick={() => log(`row:${index}`)}
          >
            Row {index}
          </button>
        ))}
      </div>
    </div>
  );
}

function Task({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const style = { height: 40, transition, transform: transform && `translateY(${transform.y}px)` };
  return (
    <div ref={setNodeRef} style={style} {...attributes} {...listeners}>
      {id}
    </div>
  );
}

function Tasks() {
  const [tasks, setTasks] = useState(['Plan', 'Build', 'Test', 'Ship']);
  const reorder = ({ active, over }) => {
    const moved = arrayMove(tasks, tasks.indexOf(active.id), tasks.indexOf(over.id));
    setTasks(moved);
    log(moved.join());
  };
  return (
    <DndContext onDragEnd={reorder}>
      <SortableContext items={tasks}>
        {tasks.map(id => (
          <Task key={id} id={id} />
        ))}
      </SortableContext>
    </DndContext>
  );
}

createRoot(document.getElementById('app')).render(
  <>
    <style>{STYLE}</style>
    <SignUp />
    <Actions />
    <Settings />
    <Volume />
    <Rows />
    <Tasks />
  </>,
);
