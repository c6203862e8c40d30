// The recorder: the one part of us that lives in the page's own world. It notes what the page logs,
// requests and schedules, and answers the engine's questions about that.

import { query, serveQueries } from '../shared/channel.js';
import { followCloseWatchers, requestClose } from './close-watchers.js';
import { componentsOf } from './components.js';
import { recordConnections } from './connections.js';
import { clearConsole, readConsole, recordConsole } from './console.js';
import { hotSourceMap } from './dev-server/bundlers.js';
import { followIfDevSocket, joinWebpack, lookForDevServer } from './dev-server/detect.js';
import { devServerState } from './dev-server/state.js';
import { interceptDialogs, recordDialogs } from './dialogs.js';
import { recordFetch } from './fetch.js';
import { followObservers, followScrolling, takeLayoutWork } from './layout.js';
import { listeningIn, mayHearPressesFirst, watchListeners } from './listeners.js';
import { setMocks } from './mocks.js';
import { arrival } from './natives.js';
import { keepOwedFrames, runOwedFrames } from './owed-frames.js';
import {
  allRequests,
  clearRequests,
  expectOwnRequest,
  readRequest,
  readRequests,
} from './requests.js';
import { flushResources, recordResources } from './resources.js';
import { followScheduling } from './scheduling.js';
import { standIn } from './stand-ins.js';
import { endWatch, startWatch, surveyWatch, watchHistory, watchLoad } from './work.js';
import { recordXhr } from './xhr.js';

if (!query(document, 'hello')) {
  watchLoad();
  // With DevTools we come early, and make a hidden tab draw.
  if (arrival.late) keepOwedFrames();
  // Only an engine steps through the history, so this can wait for one to say hello.
  if (arrival.late) watchHistory();
  followScheduling();
  followObservers();
  followCloseWatchers();
  watchListeners();
  recordConsole();
  recordDialogs();
  recordFetch();
  recordXhr();
  recordConnections(followIfDevSocket);
  joinWebpack();
  recordResources(lookForDevServer);
  serveQueries({
    hello: () => {
      watchHistory();
      return arrival;
    },
    startWatch: dialog => {
      followScrolling();
      return interceptDialogs(startWatch(), dialog);
    },
    standIn,
    mayHearPressesFirst,
    requestClose,
    runOwedFrames,
    surveyWatch: () => {
      const survey = surveyWatch();
      return survey && Object.assign(survey, takeLayoutWork());
    },
    endWatch,
    readConsole,
    clearConsole,
    readRequests: wanted => {
      flushResources();
      return readRequests(wanted);
    },
    readRequest,
    clearRequests,
    expectOwnRequest,
    setMocks,
    hotSourceMap,
    loadedUrls: () => allRequests().map(({ url }) => url),
    devServerState: () => {
      flushResources();
      return devServerState();
    },
    listeners: (_, root) => listeningIn(root),
    componentsOf: (_, element) => componentsOf(element),
  });
}
