@echo off
rem add-to-desktop.cmd            open your .bayes files with this copy
rem add-to-desktop.cmd --remove   undo that
setlocal
set "classes=HKCU\Software\Classes"
if "%~1"=="--remove" reg delete "%classes%\.bayes" /f & reg delete "%classes%\BayesExplorer.Scene" /f & exit /b
rem reg reads \" as a quote, but to cmd it ends one, so the path is put in after cmd has parsed the line.
set "program=%~dp0Bayes Explorer.exe"
setlocal EnableDelayedExpansion
reg add "%classes%\.bayes" /f /ve /d BayesExplorer.Scene
reg add "%classes%\BayesExplorer.Scene" /f /ve /d "Bayes Explorer scene"
reg add "%classes%\BayesExplorer.Scene\DefaultIcon" /f /ve /d "!program!,0"
reg add "%classes%\BayesExplorer.Scene\shell\open\command" /f /ve /d "\"!program!\" \"%%1\""
