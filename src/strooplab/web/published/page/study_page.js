// The script of a page that takes one person through a study. The daily test has daily/app.js.

import { startPage } from "./main.js";
import { runStudy } from "./one_study.js";

startPage(runStudy);
