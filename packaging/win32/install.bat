@echo off
rem Have linclass open .linclass files, for this user. The app stays where it is.
set "classes=HKCU\Software\Classes"
reg add "%classes%\.linclass" /ve /d "linclass.run" /f >nul
reg add "%classes%\linclass.run" /ve /d "linclass run" /f >nul
reg add "%classes%\linclass.run\DefaultIcon" /ve /d "%~dp0linclass.exe" /f >nul
reg add "%classes%\linclass.run\shell\open\command" /ve /d "\"%~dp0linclass.exe\" \"%%1\"" /f >nul
echo linclass now opens .linclass files. If you move this folder, run this again.
pause
