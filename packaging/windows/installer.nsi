; The installer. scripts/package-windows defines VERSION, FILES (the folder to install),
; REMOVALS (the commands that remove exactly those files), ICON, PICTURE and OUTPUT.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma

Name thock
BrandingText "thock ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\thock"

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName thock
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "thock installer"
VIAddVersionKey LegalCopyright "The thock authors, under the MIT licence"

!define WINDOW "$INSTDIR\Start thock.exe"
!define UNINSTALLER "$INSTDIR\Uninstall.exe"
!define APPS_ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\thock"
!define AT_LOGIN "Software\Microsoft\Windows\CurrentVersion\Run"

!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PICTURE}"
!define MUI_WELCOMEPAGE_TITLE "Install thock ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "thock finds out how late your sound and picture are, and sets your \
    rhythm games to match.$\n$\nIt is installed for you alone, and needs no administrator. \
    Profiles from an earlier version are kept."
!define MUI_FINISHPAGE_TITLE "thock is installed"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_FINISHPAGE_RUN_TEXT "Start thock now"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes thock. Your profiles and your games' settings stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed program
    ${DoWhile} ${FileExists} "${program}"
        ClearErrors
        FileOpen $0 "${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
            "thock is still running. Close it, and choose Retry." /SD IDCANCEL IDRETRY`
            Abort "thock is still running, so nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

; The follower runs out of sight, so the user cannot be asked to close it.
!macro CloseThock
    ${If} ${FileExists} "$INSTDIR\thock.exe"
        nsExec::Exec '"$INSTDIR\thock.exe" follow --stop'
        Pop $0
    ${EndIf}
    !insertmacro WaitUntilClosed "${WINDOW}"
    !insertmacro WaitUntilClosed "$INSTDIR\thock.exe"
!macroend

Section
    !insertmacro CloseThock
    ReadRegStr $1 HKCU "${AT_LOGIN}" thock ; which the earlier version's uninstaller removes
    ${If} ${FileExists} "${UNINSTALLER}"
        ExecWait '"${UNINSTALLER}" /S _?=$INSTDIR'
    ${EndIf}

    SetOutPath "$INSTDIR"
    File /r "${FILES}/*"
    WriteUninstaller "${UNINSTALLER}"
    CreateShortcut "$SMPROGRAMS\thock.lnk" "${WINDOW}"

    WriteRegStr HKCU "${APPS_ENTRY}" DisplayName thock
    WriteRegStr HKCU "${APPS_ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${APPS_ENTRY}" DisplayIcon "${WINDOW}"
    WriteRegStr HKCU "${APPS_ENTRY}" Publisher "The thock authors"
    WriteRegStr HKCU "${APPS_ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${APPS_ENTRY}" UninstallString '"${UNINSTALLER}"'
    WriteRegStr HKCU "${APPS_ENTRY}" QuietUninstallString '"${UNINSTALLER}" /S'
    WriteRegDWORD HKCU "${APPS_ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${APPS_ENTRY}" NoRepair 1

    ${If} $1 != ""
        WriteRegStr HKCU "${AT_LOGIN}" thock '"${WINDOW}" follow'
        Exec '"${WINDOW}" follow'
    ${EndIf}
SectionEnd

; A file that the user put among thock's stays, and so does its folder.
Section Uninstall
    !insertmacro CloseThock
    DeleteRegValue HKCU "${AT_LOGIN}" thock
    !include "${REMOVALS}"
    Delete "${UNINSTALLER}"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\thock.lnk"
    DeleteRegKey HKCU "${APPS_ENTRY}"
SectionEnd
